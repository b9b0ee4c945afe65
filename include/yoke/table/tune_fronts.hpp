// The published search for the two parameters of a hybrid run of the `fronts` schedule.
#pragma once

#include <vector>

#include "yoke/runtime/tune.hpp"
#include "yoke/table/reads.hpp"

namespace yoke {

struct FrontsTrial {
  Index t_switch = 0;
  Index t_share = 0;
  double seconds = 0;
};

struct FrontsSearch {
  std::vector<FrontsTrial> switches;  ///< With t_share 0. None for patterns whose fronts are all of one size.
  std::vector<FrontsTrial> shares;    ///< With the best t_switch.
  FrontsTrial best;
};

/// Times `job`, which solves one table of this pattern and size, for several values of t_switch and then of
/// t_share. The context then uses the best for that pattern, and `save_profile` stores them.
/// Throws DeviceError if there is no GPU.
FrontsSearch tune_fronts(const Context& context, Pattern pattern, Index rows, Index columns,
                         const TunedJob& job);

}  // namespace yoke
