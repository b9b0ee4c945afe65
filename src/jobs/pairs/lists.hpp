// The lists of sequences that a job is given, and the copies that it makes of them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "table/batch/members.hpp"
#include "yoke/jobs/letters.hpp"

namespace yoke::detail {

using Pair = PairOrder::Pair;

/// One pair, as lists.
PairLists lists_of(Letters a, Letters b);

/// Lists that have been checked, and that own whatever has taken the place of the caller's values.
class OwnedLists {
 public:
  /// Throws Error for lists that make no sense.
  explicit OwnedLists(const PairLists& lists);

  const PairLists& lists() const { return lists_; }
  const Members& members() const { return *members_; }

  /// Copies what lies on a GPU.
  void bring_to_host(const Context& context, bool first = true, bool second = true);

  /// Replaces the letters by codes from 0 up, in bytes if there are at most 256 and otherwise in 32 bits, and
  /// returns the letter of each code. Bytes stay as and where they are.
  std::vector<std::uint64_t> encode(const Context& context);

  /// For both lists: calls `make(list)`, which returns as many values of another type.
  template <class Make>
  void replace_values(Make make) {
    const bool is_one = is_one_list();
    replace(lists_.a, make(lists_.a));
    is_one ? take_values(lists_.b, lists_.a) : replace(lists_.b, make(lists_.b));
    update();
  }

 private:
  template <class T>
  void replace(RawList& list, std::vector<T> values) {
    auto owner = std::make_shared<std::vector<T>>(std::move(values));
    take_values(list, {.values = owner->data(), .element_bytes = sizeof(T)});
    storage_.push_back(std::move(owner));
  }
  static void take_values(RawList& list, const RawList& other);
  bool is_one_list() const;
  void update();

  PairLists lists_;
  std::optional<Members> members_;
  std::vector<std::shared_ptr<void>> storage_;
};

/// Of a list on the host.
template <class T>
std::span<const T> values_of(const RawList& list) {
  return {static_cast<const T*>(list.values), static_cast<std::size_t>(list.value_count)};
}

/// Of a list of bytes or of 32-bit codes on the host.
inline std::uint32_t code_at(const Side& side, const void* sequence, Index place) {
  return side.element_bytes == 1 ? static_cast<const std::uint8_t*>(sequence)[place]
                                 : static_cast<const std::uint32_t*>(sequence)[place];
}

/// Which bytes occur in a list of them on the host.
std::array<bool, 256> bytes_in(const RawList& list);

/// Throws Error if a sequence has so many elements or more.
void require_shorter(const char* job, const Members& members, int power_of_two);

}  // namespace yoke::detail
