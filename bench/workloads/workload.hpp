// The jobs that `yoke bench` times, on seeded random inputs.
#pragma once

#include <memory>
#include <optional>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "yoke/runtime/buffer.hpp"

// Gives a plain loop the same instruction sets as the engine has.
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
#define YOKE_BENCH_CLONES __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define YOKE_BENCH_CLONES
#endif

namespace yoke::bench {

/// Where a workload's inputs and outputs lie.
enum class Memory { pageable, page_locked, gpu };

struct Setup {
  Context context;
  Index rows, columns;
  Memory memory;
  Index pairs = 1;  ///< Of a batch.
};

class Workload {
 public:
  virtual ~Workload() = default;

  /// If they are not the setup's rows times its columns.
  virtual std::optional<Index> cell_count() const { return std::nullopt; }
  /// The part that is timed.
  virtual Report run(const Context& context) = 0;
  /// The same job as a plain loop on one core.
  virtual void run_plain() = 0;
  /// The latest run's answer, or a checksum of it. It also spoils the outputs, so that the next run must
  /// write them.
  virtual double take_answer() = 0;
  virtual Index most_plain_cells() const { return Index{1} << 28; }
  /// For more cells than that: the answer by another way, such as from the transposed table.
  virtual std::optional<double> other_answer(const Context& /*context*/) { return std::nullopt; }
};

std::unique_ptr<Workload> levenshtein(const Setup& setup);
std::unique_ptr<Workload> affine(const Setup& setup);
std::unique_ptr<Workload> dtw(const Setup& setup);
std::unique_ptr<Workload> dithering(const Setup& setup);
std::unique_ptr<Workload> checkerboard(const Setup& setup);

/// With the path, in a band of 1% of the longer side, and with `narrow`.
std::unique_ptr<Workload> affine_path(const Setup& setup);
std::unique_ptr<Workload> checkerboard_path(const Setup& setup);
std::unique_ptr<Workload> affine_band(const Setup& setup);
std::unique_ptr<Workload> affine_narrow(const Setup& setup);

/// Stucki's kernel, to 16 greys and to 7 colours.
std::unique_ptr<Workload> dithering_to_levels(const Setup& setup);
std::unique_ptr<Workload> dithering_to_palette(const Setup& setup);

/// Batches: one sequence of `rows` against `pairs` of `columns`. In the last, they are zipped, and their
/// lengths are anything from a hundredth of those up.
std::unique_ptr<Workload> affine_batch(const Setup& setup);
std::unique_ptr<Workload> affine_narrow_batch(const Setup& setup);
std::unique_ptr<Workload> dtw_batch(const Setup& setup);
std::unique_ptr<Workload> dtw_spread_batch(const Setup& setup);

/// The ready jobs on DNA: unrelated, or with one letter in twenty edited. Alignments are global, without
/// their paths.
std::unique_ptr<Workload> unrelated_distance(const Setup& setup);
std::unique_ptr<Workload> similar_distance(const Setup& setup);
std::unique_ptr<Workload> unrelated_alignment(const Setup& setup);
std::unique_ptr<Workload> similar_alignment(const Setup& setup);
/// Each of one list against each of another, which are as alike in size as `pairs` allows.
std::unique_ptr<Workload> distance_batch(const Setup& setup);
/// One against many: global on DNA, and local on protein with BLOSUM62.
std::unique_ptr<Workload> alignment_batch(const Setup& setup);
std::unique_ptr<Workload> protein_batch(const Setup& setup);
/// `alignment_cost`: by the context's schedule, and by the row scan.
std::unique_ptr<Workload> counted(const Setup& setup);
std::unique_ptr<Workload> counted_by_row_scan(const Setup& setup);

/// Shared work: `rows` items that take `columns` steps on average. In the last two, some take 100 times as
/// many as others, and yoke is not told.
std::unique_ptr<Workload> even_orbits(const Setup& setup);
std::unique_ptr<Workload> rising_orbits(const Setup& setup);
std::unique_ptr<Workload> patchy_orbits(const Setup& setup);

/// Values made on the host, and a copy of them wherever the setup says.
template <class T>
class Placed {
 public:
  Placed(const Setup& setup, std::vector<T> values) : host_(std::move(values)) {
    if (setup.memory == Memory::pageable) return;
    buffer_.emplace(setup.context, std::ssize(host_),
                    setup.memory == Memory::gpu ? Location::gpu() : Location::host());
    push(setup.context);
  }

  std::vector<T>& host() { return host_; }
  View<T> view() { return buffer_ ? buffer_->view() : View<T>(host_); }
  MatrixView<T> matrix(const Setup& setup) {
    return {view().data, setup.rows, setup.columns, view().location};
  }

  void push(const Context& context) {
    if (buffer_) copy(context, host_, buffer_->view());
  }
  void pull(const Context& context) {
    if (!std::exchange(is_held_, false) && buffer_) copy<T>(context, buffer_->view(), host_);
  }
  /// The host has the latest values, so the next `pull` does nothing.
  void hold() { is_held_ = true; }

 private:
  std::vector<T> host_;
  std::optional<Buffer<T>> buffer_;
  bool is_held_ = false;
};

/// `count` values, each made by `from_byte` out of a random byte.
template <class FromByte>
auto random_values(Index count, unsigned seed, FromByte from_byte) {
  std::mt19937_64 random(seed);
  std::vector<decltype(from_byte(0U))> values(static_cast<std::size_t>(count));
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < values.size(); ++k, bits >>= 8) {
    if (k % 8 == 0) bits = random();
    values[k] = from_byte(static_cast<unsigned>(bits & 255));
  }
  return values;
}

/// A checksum that a double holds exactly.
template <class T>
double checksum(const std::vector<T>& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  return static_cast<double>(std::hash<std::string_view>()(bytes) >> 11);
}

inline char32_t nucleotide(unsigned byte) { return U"ACGT"[byte % 4]; }

}  // namespace yoke::bench
