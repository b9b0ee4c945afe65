// A range of items whose results every rank gets in order.
//
// It goes in rounds, in which each rank does one block. A round's results travel, and are taken, while the
// next is computed. Blocks are sized by their ranks' rates in earlier rounds, so that all end together.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

struct OrderedWork {
  Interval items;
  std::function<double(Index item)> cost_before;  ///< In cells of a table.
  Index most_block_items;                         ///< Whose results can be held.
  bool is_divisible;                              ///< Whether ranks gain much by doing one item together.

  /// Adds the results of some items to a string. The context has no ranks, unless all run these same items.
  std::function<Report(const Context&, Interval items, std::string& results)> run;
  /// On any thread, one at a time.
  std::function<void(Interval items, std::string_view results)> take;
};

/// A shared call.
Report share_in_order(const Context& context, const OrderedWork& work);

}  // namespace yoke::detail
