// The pool's two loops, done by the caller with whichever threads are free. They never wait for a thread, and
// so make progress while another call keeps the whole pool busy.
#pragma once

#include "runtime/pool.hpp"

namespace yoke::detail {

void helped_for_each(Pool& pool, Index count, const std::function<void(Index)>& body);
void helped_tasks(Pool& pool, const std::function<void(const Spawn&)>& first);

}  // namespace yoke::detail
