#include "jobs/scan/rules.hpp"
#include "yoke/jobs/detail/scan.cuh"

namespace yoke::detail {

void launch_scan(Number type, ScanOp op, const GpuScan& piece) {
  with_scan_rule(type, op, [&](const auto& rule, auto /*first*/) { scan_on_gpu::launch(piece, rule); });
}

}  // namespace yoke::detail
