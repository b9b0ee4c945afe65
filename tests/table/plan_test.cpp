// How a table is split between a CPU and a GPU that exist only in the model.
#include "table/plan.hpp"

#include <gtest/gtest.h>

namespace yoke::test {
namespace {

using namespace yoke::detail;

// Beside four multiprocessors, whose wave is 32 strips of 1,024 rows.
std::vector<Index> gpu_bands(Index side, double cpu_pace, double gpu_pace) {
  Kernels kernels{};
  kernels.in_strips = kernels.reads_above = true;
  kernels.edge_bytes = 4;
  kernels.cpu.fill({.lanes = 64, .height = 512});
  kernels.cuda = {{.lanes = 64, .height = 1024, .warps_per_scheduler = 2}};
  Problem problem;
  problem.kernels = &kernels;
  problem.rows = problem.columns = side;
  const Context context({.device = Device::cpu});
  std::vector<Worker> workers{
      {.processors = 16, .pace = cpu_pace, .report = {DeviceKind::cpu, 0, ""}},
      {.location = Location::gpu(), .processors = 4, .pace = gpu_pace, .report = {DeviceKind::gpu, 0, ""}}};
  std::vector<Index> bands;
  for (const Share& share : make_plan(Model(context.runtime(), problem), problem, workers).shares) {
    if (share.worker->is_gpu()) bands.push_back(share.cells.rows.size());
  }
  return bands;
}

// Such a band takes half as long again as a wave. The GPU then seems slow, and its next band is worse still.
TEST(Plan, GivesAGpuNoBandOfJustOverAWave) {
  for (const double cpu_pace : {1.0, 1.2, 1.4, 1.6}) {
    for (const double gpu_pace : {0.85, 1.0, 1.2}) {
      const std::vector<Index> bands = gpu_bands(262'144, cpu_pace, gpu_pace);
      EXPECT_GE(bands.size(), 2) << cpu_pace << " " << gpu_pace;
      for (const Index rows : bands) {
        EXPECT_TRUE(rows <= 32 * 1024 || rows >= 40 * 1024) << rows << " at " << cpu_pace << " " << gpu_pace;
      }
    }
  }
}

TEST(Plan, TakesARoundMoreForWholeWaves) { EXPECT_EQ(gpu_bands(262'144, 1.45, 0.9).size(), 5); }

}  // namespace
}  // namespace yoke::test
