// Reading a count n and two sequences of at least n letters. docs/formats.md has the rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace yoke::io {

/// The first n letters of each, in upper case.
struct CountedPair {
  std::vector<std::uint8_t> a, b;
};

/// `-` is standard input. Throws FileError.
CountedPair read_counted(const std::string& path);

}  // namespace yoke::io
