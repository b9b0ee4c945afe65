// How fast Matrix Market is read: the whole call, from a file in the page cache to compressed rows.
//   cmake --build build --target bench_read_sparse && build/bench/bench_read_sparse [ENTRIES]
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <random>

#include "yoke/io/output_file.hpp"
#include "yoke/io/sparse.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::bench {
namespace {

constexpr int runs = 7;
constexpr Index entries_in_row = 16;

struct Entry {
  std::int32_t row, column;
  double value;
};
using Entries = std::vector<Entry>;

// In row order, and scattered evenly, which is the worst case for the other orders.
Entries random_entries(Index side) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> value;
  Entries entries;
  const Index stretch = side / entries_in_row;
  for (Index k = 0; k < side * entries_in_row; ++k) {
    const Index column = k % entries_in_row * stretch + Index(random() % std::uint64_t(stretch));
    entries.push_back({std::int32_t(k / entries_in_row), std::int32_t(column), value(random)});
  }
  return entries;
}

void write(const std::string& path, Index side, const Entries& entries, bool is_pattern) {
  io::OutputFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate {0} general\n{1} {1} {2}\n",
                         is_pattern ? "pattern" : "real", side, entries.size()));
  for (const auto& [row, column, value] : entries) {
    file.write(is_pattern ? fmt::format("{} {}\n", row + 1, column + 1)
                          : fmt::format("{} {} {}\n", row + 1, column + 1, value));
  }
  file.commit();
}

void check(const SparseView<double>& matrix, const Entries& entries, bool is_pattern) {
  bool is_right = matrix.entries() == std::ssize(entries);
  for (Index k = 0; is_right && k < matrix.entries(); ++k) {
    const auto& [row, column, value] = entries[std::size_t(k)];
    is_right = matrix.starts.data[row] == row * entries_in_row && matrix.indices.data[k] == column &&
               matrix.values.data[k] == (is_pattern ? 1 : value);
  }
  if (!is_right) throw Error("the matrix was misread");
}

void time_reading(const std::string& path, const Parallel& parallel, const Entries& entries,
                  bool is_pattern) {
  const double megabytes = static_cast<double>(std::filesystem::file_size(path)) / 1e6;
  std::vector<double> rates;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const SparseMatrix<double> matrix = io::read_sparse_matrix(path, parallel);
    rates.push_back(megabytes /
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    check(matrix, entries, is_pattern);
  }
  std::ranges::sort(rates);
  fmt::print("  {:.0f} MB on {} threads: {:.0f} MB/s ({:.0f} to {:.0f})\n", megabytes, parallel.threads(),
             rates[runs / 2], rates.front(), rates.back());
}

void run(Index count, const std::string& path) {
  const Context context;
  const Index side = std::max(count / entries_in_row, entries_in_row);
  const Entries entries = random_entries(side);
  Entries listed = entries;
  for (const std::string_view order : {"row", "column", "random"}) {
    if (order == "column")
      std::ranges::sort(listed, {}, [](const Entry& e) { return std::pair(e.column, e.row); });
    if (order == "random") std::ranges::shuffle(listed, std::mt19937_64(2));
    for (const bool is_pattern : {false, true}) {
      write(path, side, listed, is_pattern);
      fmt::print("{}, in {} order\n", is_pattern ? "pattern" : "real", order);
      time_reading(path, {}, entries, is_pattern);
      time_reading(path, context.parallel(), entries, is_pattern);
    }
  }
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  const std::string path = std::filesystem::temp_directory_path() / fmt::format("yoke-{}.mtx", ::getpid());
  int status = 0;
  try {
    yoke::bench::run(count > 1 ? std::stoll(words[1]) : 16'000'000, path);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  ::unlink(path.c_str());
  return status;
}
