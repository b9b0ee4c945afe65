// What the tests of the jobs on arrays and images share.
#pragma once

#include <cstring>

#include "support/back_ends.hpp"
#include "support/inputs.hpp"

namespace yoke::test {

/// Empty, tiny, and either side of a vector, a GPU's tile and a thread's block.
inline const std::vector<Index> lengths{0,    1,    2,    3,    15,   16,    17,    33,     4095,
                                        4096, 4097, 8191, 8192, 8193, 32767, 32769, 300'001};

/// Calls `visit` with a zero of each type of number.
void for_each_number(const auto& visit) {
  visit(std::int32_t{});
  visit(std::uint32_t{});
  visit(std::int64_t{});
  visit(std::uint64_t{});
  visit(float{});
  visit(double{});
}

/// Any bits at all: for floats, NaNs of either sign too.
template <class T>
std::vector<T> random_bits(Index count, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(static_cast<std::size_t>(count));
  for (T& value : values) {
    const std::uint64_t bits = random();
    std::memcpy(&value, &bits, sizeof value);
  }
  return values;
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& found, const std::vector<T>& expected) {
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t k = 0; k < found.size(); ++k) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
    if (std::memcmp(&found[k], &expected[k], sizeof(T)) == 0) continue;
    return testing::AssertionFailure()
           << "at " << k << " of " << found.size() << ": " << testing::PrintToString(found[k]) << ", not "
           << testing::PrintToString(expected[k]);
  }
  return testing::AssertionSuccess();
}

class OnArrays : public OnEachBackEnd {
 protected:
  /// Where data can lie.
  std::vector<Location> places() const {
    if (!has_accelerator()) return {Location::host()};
    return {Location::host(), Location::gpu()};
  }

  /// For a job whose empty report names no device.
  void expect_devices(const Report& report, Index items, Index units) const {
    if (items > 0) expect_forced_devices(report, items, units);
  }
};

/// The message of the Error that a call throws.
std::string refusal(const auto& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace yoke::test
