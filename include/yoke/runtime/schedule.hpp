// The two ways to run a table. They give the same answers.
#pragma once

#include <optional>
#include <string_view>

#include "yoke/core/config.hpp"

namespace yoke {

enum class Schedule {
  strips,  ///< yoke's own engine.
  fronts,  ///< The published framework: one front of independent cells after another. It is the baseline.
};

/// "strips" or "fronts".
std::string_view to_string(Schedule schedule);

/// A hybrid run of `fronts` takes what is not given from `tune_fronts`, or else from the table's size.
struct FrontsOptions {
  std::optional<Index> t_switch{};  ///< The CPU alone does so many fronts at each narrow end of the table.
  std::optional<Index> t_share{};   ///< It does so many cells of every other front.
  bool inverted_l_as_horizontal = true;  ///< Whether a rule that reads only NW or only NE goes row by row.
};

}  // namespace yoke
