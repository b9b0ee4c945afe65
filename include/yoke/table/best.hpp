// What `keep_max` or `keep_min` found.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke {

/// In a table with no cells, the row and the column are -1.
template <class Key>
struct Best {
  Key value{};
  Index row = -1;
  Index column = -1;

  bool operator==(const Best&) const = default;
};

}  // namespace yoke
