// Sparse matrices as compressed rows (CSR). A graph is a square one: entry (u, v) is an arc from u to v.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "yoke/core/view.hpp"

namespace yoke {

/// The most rows or columns. Entries are counted in 64 bits.
inline constexpr Index most_sparse_side = (Index{1} << 31) - 1;

/// Where a matrix has entries. Row i has those from `starts[i]` up to `starts[i + 1]`, in any order, and may
/// have a column more than once. All of a matrix's arrays lie in one memory.
struct SparsePattern {
  Index rows = 0;
  Index columns = 0;
  View<const Index> starts;          ///< `rows` + 1 of them, from 0 to the number of entries.
  View<const std::int32_t> indices;  ///< Each entry's column.

  Index entries() const { return indices.size; }
  Location location() const { return starts.location; }
};

/// `SparseView<double>{{rows, columns, starts, indices}, values}`
template <class T>
struct SparseView : SparsePattern {
  View<const T> values;
};

/// Room for a matrix.
template <class T>
struct SparseArrays {
  View<Index> starts;
  View<std::int32_t> indices;
  View<T> values;
};

/// Owns its arrays, on the host or a GPU. It moves and does not copy.
template <class T>
class SparseMatrix {
 public:
  /// On the host, and uninitialised but for the first start.
  explicit SparseMatrix(Index rows = 0, Index columns = 0, Index entries = 0)
      : rows_(rows), columns_(columns) {
    if (rows < 0 || columns < 0 || entries < 0 || rows > most_sparse_side || columns > most_sparse_side) {
      throw Error("a sparse matrix cannot have " + std::to_string(rows) + " x " + std::to_string(columns) +
                  " places and " + std::to_string(entries) + " entries");
    }
    struct Memory {
      std::unique_ptr<Index[]> starts;
      std::unique_ptr<std::int32_t[]> indices;
      std::unique_ptr<T[]> values;
    };
    const auto memory = std::make_shared<Memory>();
    arrays_ = {take(memory->starts, rows + 1), take(memory->indices, entries), take(memory->values, entries)};
    arrays_.starts.data[0] = 0;
    owner_ = memory;
  }
  /// Of arrays that last as long as `owner`.
  SparseMatrix(Index rows, Index columns, const SparseArrays<T>& arrays, std::shared_ptr<void> owner)
      : rows_(rows), columns_(columns), arrays_(arrays), owner_(std::move(owner)) {}
  SparseMatrix(SparseMatrix&&) noexcept = default;
  SparseMatrix& operator=(SparseMatrix&&) noexcept = default;
  ~SparseMatrix() = default;

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  Index entries() const { return owner_ ? arrays_.indices.size : 0; }

  SparseArrays<T> arrays() { return owner_ ? arrays_ : SparseArrays<T>{}; }
  SparseView<T> view() const {
    return owner_ ? SparseView<T>{{rows_, columns_, arrays_.starts, arrays_.indices}, arrays_.values}
                  : SparseView<T>{};
  }
  operator SparseView<T>() const { return view(); }

 private:
  template <class Element>
  static View<Element> take(std::unique_ptr<Element[]>& memory, Index size) {
    memory = std::make_unique_for_overwrite<Element[]>(static_cast<std::size_t>(size));
    return {memory.get(), size};
  }

  Index rows_, columns_;
  SparseArrays<T> arrays_;
  std::shared_ptr<void> owner_;
};

}  // namespace yoke
