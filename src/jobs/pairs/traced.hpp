// One pair, for a recurrence that has been compiled with its path.
#pragma once

#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {

struct TracedRequest {
  const void* x = nullptr;
  const void* y = nullptr;
  Index rows = 0, columns = 0;
  Location x_location = Location::host(), y_location = Location::host();
  bool is_alone = false;  ///< See Problem.
  std::optional<Index> radius{};
  const PathRequest* path = nullptr;  ///< Null if no path is wanted.
};

}  // namespace yoke::detail
