// yoke::share: one range of work, done by all devices at once. docs/sharing.md is the guide.
#pragma once

#include "yoke/runtime/context.hpp"
#include "yoke/runtime/each_item.hpp"
#include "yoke/runtime/uses.hpp"

namespace yoke {

namespace detail {
Report share(const Context& context, const Work& work, const std::vector<RawUse>& uses,
             const RawBodies& bodies);
}

/// Hands out the items in chunks that shrink toward the end, so that the devices finish together, and moves
/// each chunk's data while others are computed.
///
/// Throws Error for arrays that do not fit the items or each other, DeviceError if a forced device is missing
/// or fails, and whatever a body throws.
template <class... Elements>
Report share(const Context& context, const Work& work, const Uses<Elements...>& uses,
             std::type_identity_t<Bodies<Elements...>> bodies) {
  return detail::share(context, work, uses.list, detail::erase(std::move(bodies)));
}

}  // namespace yoke
