#include "runtime/share/knee.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr Index trial_step = 4;
constexpr double alike = 1.5;                   // times or sizes within this factor
constexpr double least_telling_seconds = 2e-4;  // a shorter time may be mostly the launch's

}  // namespace

void Knee::note(Index items, double seconds) {
  if (is_found_ || alike * static_cast<double>(items) < static_cast<double>(first_items_)) return;
  if (items_ > 0) {
    const double growth = static_cast<double>(items) / static_cast<double>(items_);
    if (growth < alike) return;
    // Beyond the knee a time rises in proportion, or twice as much if another chunk shares the device. Other
    // rises come from costlier items.
    const double expected = growth * seconds_;
    is_found_ = seconds > std::max({least_telling_seconds, alike * seconds_, expected / alike}) &&
                seconds < 2 * expected;
    if (is_found_) return;
  }
  items_ = std::min(items, lanes_);
  seconds_ = seconds;
  is_found_ = items_ == lanes_;
}

Index Knee::floor() const {
  return is_found_ ? 2 * items_ : std::clamp(trial_step * items_, first_items_, 2 * lanes_);
}

}  // namespace yoke::detail
