// Brief work on arrays that one GPU holds: one chunk, in one queue. A feeder's queues, events and naps would
// add a tenth to a job that lasts a millisecond.
#pragma once

#include "runtime/share/feeder.hpp"

namespace yoke::detail {

bool can_run_at_once(const Sharing& sharing);
DeviceReport run_at_once(const Sharing& sharing);

}  // namespace yoke::detail
