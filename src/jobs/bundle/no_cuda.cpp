#include "jobs/arrays/no_cuda.hpp"

#include "jobs/bundle/tables.hpp"

namespace yoke::detail::bundling {

void launch_sweep(Sweep /*sweep*/, const Tables& /*tables*/, const Span& /*span*/, Stream /*stream*/) {
  refuse();
}

}  // namespace yoke::detail::bundling
