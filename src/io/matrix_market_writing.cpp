// Writes Matrix Market. Threads format runs of entries, which are then written in order.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "yoke/io/output_file.hpp"
#include "yoke/io/sparse.hpp"

namespace yoke::io {
namespace {

constexpr Index entries_in_run = 1 << 14;
constexpr Index longest_line = 64;

template <class T>
void format_entries(const SparseView<T>& matrix, Index first, Index end, std::string& text) {
  text.resize(static_cast<std::size_t>((end - first) * longest_line));
  char* at = text.data();
  const auto put = [&at](auto number, char after) {
    at = std::to_chars(at, at + longest_line / 2, number).ptr;
    *at++ = after;
  };
  const Index* const starts = matrix.starts.data;
  Index row = std::upper_bound(starts, starts + matrix.rows, first) - starts;  // from 1
  for (Index k = first; k < end; ++k) {
    while (starts[row] <= k) ++row;
    put(row, ' ');
    put(Index{matrix.indices.data[k]} + 1, ' ');
    if (std::isnan(matrix.values.data[k]))
      throw Error(fmt::format(
          "a sparse matrix cannot be written with a NaN, and row {} has one, counting from 1", row));
    put(matrix.values.data[k], '\n');
  }
  text.resize(static_cast<std::size_t>(at - text.data()));
}

template <class T>
void write(const std::string& path, const SparseView<T>& matrix, const Parallel& parallel) {
  if (!matrix.location().is_host()) throw Error("a sparse matrix is written from host memory");
  const Index entries = matrix.entries();
  if (matrix.rows < 0 || matrix.starts.size != matrix.rows + 1 || matrix.values.size != entries ||
      matrix.starts.data[0] != 0 || matrix.starts.data[matrix.rows] != entries) {
    throw Error("a sparse matrix's starts, indices and values do not fit together");
  }
  OutputFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", matrix.rows,
                         matrix.columns, entries));
  std::vector<std::string> runs(4 * static_cast<std::size_t>(parallel.threads()));
  const Index round = std::ssize(runs) * entries_in_run;
  for (Index done = 0; done < entries; done += round) {
    parallel.for_ranges(std::min(round, entries - done), entries_in_run, [&](Index first, Index end) {
      format_entries(matrix, done + first, done + end,
                     runs[static_cast<std::size_t>(first / entries_in_run)]);
    });
    for (std::string& run : runs) {
      file.write(run);
      run.clear();
    }
  }
  file.commit();
}

}  // namespace

void write_sparse_matrix(const std::string& path, SparseView<float> matrix, const Parallel& parallel) {
  write(path, matrix, parallel);
}

void write_sparse_matrix(const std::string& path, SparseView<double> matrix, const Parallel& parallel) {
  write(path, matrix, parallel);
}

}  // namespace yoke::io
