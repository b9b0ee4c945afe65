// The arrays that a body uses, and how. From this, yoke knows what to move, and which tasks to keep in order.
//
// An array is a contiguous host container, a View, or a graph's Temporary. None is copied here.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "yoke/core/view.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke {

/// Which elements of an array belong to which items.
class Layout {
 public:
  /// So many for each item, in order. The last item may have fewer.
  Layout(Index per_item = 1) : per_item_(per_item) {}

  /// Those that `elements_of(items)` gives, cut to the array: a halo, or the entries of sparse rows.
  template <class Function>
    requires std::is_invocable_r_v<Interval, const Function&, Interval>
  Layout(Function elements_of) : elements_of_(std::move(elements_of)) {}

  Interval operator()(Interval items) const {
    return elements_of_ ? elements_of_(items) : Interval{items.first * per_item_, items.end * per_item_};
  }
  bool is_regular() const { return !elements_of_; }
  Index per_item() const { return per_item_; }

 private:
  Index per_item_ = 1;
  std::function<Interval(Interval)> elements_of_;
};

namespace detail {

/// The last two are memory on an accelerator, for yoke's own jobs.
enum class Access { read, write, update, merge, scratch, state };

/// A Slice with its type erased.
struct RawSlice : Interval {
  void* data = nullptr;
};

/// One array with its type erased.
struct RawUse {
  Access access;
  Index element_bytes;
  void* data = nullptr;
  Index size = 0;
  Location location = Location::host();
  std::optional<Layout> layout{};  ///< None if every item may use every element.
  Index graph = 0;                 ///< For a Temporary: its graph's serial number, and its own there.
  Index temporary = -1;
  std::function<void(RawSlice)> merge{};

  bool is_read() const { return access == Access::read || access == Access::update; }
  bool is_written() const { return access == Access::write || access == Access::update; }
  bool is_callers() const { return is_read() || is_written(); }
};

using RawBody = std::function<void(Chunk, const RawSlice*)>;

struct RawBodies {
  RawBody cpu, gpu, test;
};

}  // namespace detail

/// What `reads` and its kin return. A body gets a Slice<Element> for it.
template <class Element>
struct Use {
  static_assert(std::is_trivially_copyable_v<Element> && alignof(Element) <= 64,
                "an array's elements must be trivially copyable, and aligned to at most 64 bytes");
  detail::RawUse raw;
};

/// What `uses` returns.
template <class... Elements>
struct Uses {
  std::vector<detail::RawUse> list;
};

/// An array that only a graph's tasks see. It takes memory from its first writer to its last reader.
template <class T>
class Temporary {
 public:
  Index size() const { return size_; }

  /// For yoke's own use.
  detail::RawUse raw(detail::Access access, const std::optional<Layout>& layout) const {
    return {.access = access,
            .element_bytes = sizeof(T),
            .size = size_,
            .layout = layout,
            .graph = graph_,
            .temporary = number_};
  }

 private:
  friend class Graph;
  Temporary(Index graph, Index number, Index size) : graph_(graph), number_(number), size_(size) {}

  Index graph_, number_, size_;
};

namespace detail {

template <Access How, class T>
using UseOf = Use<std::conditional_t<How == Access::read, const T, T>>;

template <Access How, class T>
UseOf<How, T> use(Temporary<T> array, const std::optional<Layout>& layout) {
  return {array.raw(How, layout)};
}

template <Access How, class T>
UseOf<How, T> use(View<T> view, const std::optional<Layout>& layout) {
  static_assert(How == Access::read || !std::is_const_v<T>,
                "writes() and updates() need an array that is not const");
  return {{How, sizeof(T), const_cast<std::remove_const_t<T>*>(view.data), view.size, view.location, layout}};
}

template <Access How, std::ranges::contiguous_range Range>
auto use(Range&& range, const std::optional<Layout>& layout) {
  static_assert(std::ranges::borrowed_range<Range>, "the array must outlive the run: give it a name");
  return detail::use<How>(view_of(range), layout);
}

template <class... Elements>
RawBody erase(std::function<void(Chunk, Slice<Elements>...)> body) {
  if (!body) return {};
  return [body = std::move(body)](Chunk chunk, [[maybe_unused]] const RawSlice* slice) {
    const auto typed = [&]<std::size_t... K>(std::index_sequence<K...>) {
      body(chunk, Slice<Elements>{slice[K], static_cast<Elements*>(slice[K].data)}...);
    };
    typed(std::index_sequence_for<Elements...>());
  };
}

template <class... Elements>
RawBodies erase(Bodies<Elements...> bodies) {
  if (!bodies.test && bodies.gpu) bodies.test = bodies.cpu;
  return {detail::erase<Elements...>(std::move(bodies.cpu)),
          detail::erase<Elements...>(std::move(bodies.gpu)),
          detail::erase<Elements...>(std::move(bodies.test))};
}

}  // namespace detail

/// A body reads its items' elements.
template <class Array>
auto reads(Array&& array, const Layout& layout = {}) {
  return detail::use<detail::Access::read>(std::forward<Array>(array), layout);
}

/// A body may read any element. The array goes to each device once.
template <class Array>
auto reads_all(Array&& array) {
  return detail::use<detail::Access::read>(std::forward<Array>(array), std::nullopt);
}

/// A body writes every one of its items' elements, and reads none that it has not written.
template <class Array>
auto writes(Array&& array, const Layout& layout = {}) {
  return detail::use<detail::Access::write>(std::forward<Array>(array), layout);
}

/// A body reads and writes its items' elements.
template <class Array>
auto updates(Array&& array, const Layout& layout = {}) {
  return detail::use<detail::Access::update>(std::forward<Array>(array), layout);
}

/// In a graph: the task writes every element, whichever of its items does.
template <class Array>
auto writes_all(Array&& array) {
  return detail::use<detail::Access::write>(std::forward<Array>(array), std::nullopt);
}

/// In a graph: the task may read and write any element.
template <class Array>
auto updates_all(Array&& array) {
  return detail::use<detail::Access::update>(std::forward<Array>(array), std::nullopt);
}

/// In `share`: a body writes a result for each item, and `merge(result)` gets them one at a time, in the
/// items' order, whichever device made them. They are not kept. `merge` is copied.
template <class T, std::invocable<const T&> Merge>
Use<T> merges(Merge merge) {
  const auto each = [merge](detail::RawSlice results) mutable {
    for (Index k = 0; k < results.size(); ++k) merge(static_cast<const T*>(results.data)[k]);
  };
  return {{.access = detail::Access::merge, .element_bytes = sizeof(T), .layout = Layout(), .merge = each}};
}

/// The arrays of some bodies, in the order of their parameters.
template <class... Elements>
Uses<Elements...> uses(Use<Elements>... each) {
  return {{std::move(each.raw)...}};
}

}  // namespace yoke
