#include "jobs/pairs/lists.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "yoke/jobs/cigar.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke {

std::string to_string(const Cigar& cigar) {
  std::string text;
  for (const CigarRun& run : cigar) (text += std::to_string(run.length)) += run.operation;
  return text;
}

namespace detail {
namespace {

void each_letter(const RawList& list, auto take) {
  const auto in = [&](auto type) {
    for (const auto letter : values_of<decltype(type)>(list)) take(std::uint64_t{letter});
  };
  const Index bytes = list.element_bytes;
  bytes == 1   ? in(std::uint8_t{})
  : bytes == 2 ? in(std::uint16_t{})
  : bytes == 4 ? in(std::uint32_t{})
               : in(std::uint64_t{});
}

// Gives each new letter the next code.
class Alphabet {
 public:
  std::uint32_t code(std::uint64_t letter) {
    if (letter < most_direct && letter >= direct_.size()) direct_.resize(2 * letter + 1);
    std::uint32_t& count = letter < most_direct ? direct_[letter] : hashed_[letter];
    if (count == 0) {
      letters.push_back(letter);
      count = static_cast<std::uint32_t>(letters.size());
    }
    return count - 1;
  }

  template <class Code>
  std::vector<Code> codes(const RawList& list) {
    std::vector<Code> made(static_cast<std::size_t>(list.value_count));
    each_letter(list, [&, next = made.data()](std::uint64_t letter) mutable {
      *next++ = static_cast<Code>(code(letter));
    });
    return made;
  }

  std::vector<std::uint64_t> letters;

 private:
  static constexpr std::uint64_t most_direct = 1 << 16;

  std::vector<std::uint32_t> direct_;  // each code plus 1
  std::unordered_map<std::uint64_t, std::uint32_t> hashed_;
};

}  // namespace

PairLists lists_of(Letters a, Letters b) {
  const auto one = [](Letters string) {
    return RawList{string.data, string.size, string.letter_bytes, string.location,
                   1,           {},          string.size,         string.size};
  };
  return {PairOrder::Kind::zipped, one(a), one(b)};
}

OwnedLists::OwnedLists(const PairLists& lists) : lists_(lists) { update(); }

void OwnedLists::update() { members_.emplace(lists_.kind, lists_.a, lists_.b, std::nullopt); }

bool OwnedLists::is_one_list() const {
  return lists_.a.values == lists_.b.values && lists_.a.value_count == lists_.b.value_count &&
         lists_.a.element_bytes == lists_.b.element_bytes;
}

void OwnedLists::take_values(RawList& list, const RawList& other) {
  list.values = other.values;
  list.element_bytes = other.element_bytes;
  list.location = other.location;
}

void OwnedLists::bring_to_host(const Context& context, bool first, bool second) {
  const auto bring = [&](RawList& list) {
    if (list.location.is_host()) return false;
    const Index bytes = list.value_count * list.element_bytes;
    auto* host = static_cast<char*>(
        storage_.emplace_back(std::make_shared<std::uint64_t[]>(static_cast<std::size_t>(bytes / 8 + 1)))
            .get());
    yoke::copy<char>(context.unobserved(), {static_cast<const char*>(list.values), bytes, list.location},
                     {host, bytes});
    take_values(list, {.values = host, .element_bytes = list.element_bytes});
    return true;
  };
  const bool is_one = is_one_list();
  const bool has_first = first && bring(lists_.a);
  if (has_first && is_one) take_values(lists_.b, lists_.a);
  if ((second && bring(lists_.b)) || has_first) update();
}

std::vector<std::uint64_t> OwnedLists::encode(const Context& context) {
  if (lists_.a.element_bytes == 1 && lists_.b.element_bytes == 1) {
    std::vector<std::uint64_t> bytes(256);
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
  }
  bring_to_host(context);
  Alphabet alphabet;
  for (const RawList& list : {lists_.a, lists_.b})
    each_letter(list, [&](std::uint64_t letter) { alphabet.code(letter); });
  if (alphabet.letters.size() <= 256) {
    replace_values([&](const RawList& list) { return alphabet.codes<std::uint8_t>(list); });
  } else {
    replace_values([&](const RawList& list) { return alphabet.codes<std::uint32_t>(list); });
  }
  return alphabet.letters;
}

std::array<bool, 256> bytes_in(const RawList& list) {
  std::array<bool, 256> occurs{};
  for (const std::uint8_t byte : values_of<std::uint8_t>(list)) occurs[byte] = true;
  return occurs;
}

void require_shorter(const char* job, const Members& members, int power_of_two) {
  const Index longest = std::max(members.longest_a(), members.longest_b());
  if (longest < Index{1} << power_of_two) return;
  throw Error(std::string(job) + ": a sequence has a length of " + std::to_string(longest) +
              ", and the limit is " + std::to_string((Index{1} << power_of_two) - 1));
}

}  // namespace detail
}  // namespace yoke
