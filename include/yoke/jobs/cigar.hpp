// How two strings line up, in the notation of SAM, with the first string as the query.
#pragma once

#include <string>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke {

struct CigarRun {
  /// '=' and 'X' take a letter of each string, equal or not. 'I' takes one of the first, and 'D' one of the
  /// second.
  char operation = '=';
  Index length = 0;

  bool operator==(const CigarRun&) const = default;
};

/// No run is empty, and neighbours differ in their operation.
using Cigar = std::vector<CigarRun>;

/// Such as "3=1X2D". An empty Cigar gives an empty string.
std::string to_string(const Cigar& cigar);

}  // namespace yoke
