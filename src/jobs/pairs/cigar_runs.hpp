// Building a Cigar, a few letters at a time.
#pragma once

#include "yoke/jobs/cigar.hpp"

namespace yoke::detail {

inline void append(Cigar& cigar, char operation, Index length = 1) {
  if (length == 0) return;
  if (cigar.empty() || cigar.back().operation != operation) cigar.push_back({operation, 0});
  cigar.back().length += length;
}

}  // namespace yoke::detail
