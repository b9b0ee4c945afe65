// Many sequences of unequal lengths, one after another in one array.
#pragma once

#include <ranges>
#include <span>
#include <vector>

#include "yoke/core/view.hpp"

namespace yoke {

/// Sequence k is the values from `starts[k]` up to `starts[k + 1]`. The values may be on a GPU.
template <class T>
struct RaggedView {
  View<const T> values;
  std::span<const Index> starts;  ///< On the host: one more than there are sequences.

  Index size() const { return starts.empty() ? 0 : std::ssize(starts) - 1; }
  View<const T> operator[](Index k) const {
    const auto place = static_cast<std::size_t>(k);
    return {values.data + starts[place], starts[place + 1] - starts[place], values.location};
  }
};

/// The same in host memory of its own.
template <class T>
class Ragged {
 public:
  Ragged() = default;
  /// From such as a std::vector of strings.
  template <std::ranges::input_range Sequences>
  explicit Ragged(const Sequences& sequences) {
    for (const auto& sequence : sequences) push_back(sequence);
  }
  /// Takes over arrays that are laid out as in a RaggedView.
  Ragged(std::vector<T> values, std::vector<Index> starts)
      : values_(std::move(values)), starts_(std::move(starts)) {}

  template <std::ranges::input_range Sequence>
    requires(!std::is_array_v<Sequence>)  // a string literal would bring its final zero
  void push_back(const Sequence& sequence) {
    static_assert(std::is_same_v<std::ranges::range_value_t<Sequence>, T>,
                  "a Ragged<T> takes sequences of exactly T");
    if (starts_.empty()) starts_.push_back(0);
    values_.insert(values_.end(), std::ranges::begin(sequence), std::ranges::end(sequence));
    starts_.push_back(std::ssize(values_));
  }

  Index size() const { return view().size(); }
  View<const T> operator[](Index k) const { return view()[k]; }
  RaggedView<T> view() const { return {values_, starts_}; }
  operator RaggedView<T>() const { return view(); }

 private:
  std::vector<T> values_;
  std::vector<Index> starts_;
};

}  // namespace yoke
