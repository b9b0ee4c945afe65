// One field of many results, filled without the GIL and then handed to NumPy.
#pragma once

#include <memory>

#include "call.hpp"

namespace yoke::python {

template <class T>
class Column {
 public:
  /// One that is not wanted takes no memory, ignores its values, and becomes None.
  explicit Column(Index size, bool is_wanted = true)
      : values_(is_wanted ? std::make_unique_for_overwrite<T[]>(static_cast<std::size_t>(size)) : nullptr),
        next_(values_.get()) {}

  void add(T value) {
    if (next_ != nullptr) *next_++ = value;
  }
  void add(Interval part) {
    add(part.first);
    add(part.end);
  }

  nb::object release() {
    if (!values_) return nb::none();
    T* values = values_.get();
    const nb::capsule owner(values_.release(), [](void* held) noexcept { delete[] static_cast<T*>(held); });
    return nb::cast(nb::ndarray<nb::numpy, T>(values, {static_cast<std::size_t>(next_ - values)}, owner));
  }

 private:
  std::unique_ptr<T[]> values_;
  T* next_;
};

/// How many results a batch gives.
inline Index result_count(const detail::PairLists& lists, std::optional<Index> top = std::nullopt) {
  if (!top) return detail::PairOrder{lists.kind, lists.a.count, lists.b.count}.count();
  if (lists.kind != detail::PairOrder::Kind::across)
    throw Error("top needs two lists, and does not go with zipped");
  return lists.a.count * std::clamp<Index>(*top, 0, lists.b.count);
}

inline nb::object slice_of(Interval part) { return nb::slice(part.first, part.end); }

template <class T>
nb::object column_of(std::span<const T> values, bool is_wanted = true) {
  Column<T> column(std::ssize(values), is_wanted);
  for (const T value : values) column.add(value);
  return column.release();
}

}  // namespace yoke::python
