// The kernel headers compile at run time, where there is no standard library and no toolkit.
#include <gmock/gmock.h>
#include <nvrtc.h>

#include <array>
#include <string>

namespace {

constexpr const char* source = R"(
#include "yoke/table/cuda/batch.cuh"
#include "yoke/table/cuda/fronts.cuh"
#include "yoke/table/cuda/ranges.cuh"
#include "yoke/table/cuda/strips.cuh"

template <yoke::Offset Other>
struct Rule {
  using Cell = float;
  using Reads = yoke::Reads<Other, yoke::north>;
  YOKE_HD Cell border(yoke::Index i, yoke::Index j) const { return i + j == 0 ? 0 : yoke::highest<float>; }
  YOKE_HD Cell operator()(const auto& at, float x, float y) const { return yoke::fma(x, y, yoke::min(at.north(), 1.0F)); }
};
struct Key {
  YOKE_HD float operator()(float cell) const { return cell; }
};
template <yoke::Offset Other>
using Program = yoke::detail::Program<Rule<Other>, float, float, yoke::detail::None, yoke::detail::None, yoke::detail::Ranking<Key, true>>;
)";

TEST(Nvrtc, CompilesEveryKernelOfARecurrence) {
  const std::array kernels{
      "yoke::detail::gpu::strips<Program<yoke::west>, 8>",
      "yoke::detail::gpu::ranges<Program<yoke::north_east>>",
      "yoke::detail::gpu::batch<yoke::detail::Form<Program<yoke::west>, float, float, false>>",
      "yoke::detail::gpu::fronts<Program<yoke::west>>"};
  const std::array options{"-std=c++20", "-arch=sm_75", "-fmad=false", "-default-device",
                           "-I" YOKE_INCLUDE_DIR};
  nvrtcProgram program{};
  ASSERT_EQ(nvrtcCreateProgram(&program, source, "rule.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
  for (const char* kernel : kernels) nvrtcAddNameExpression(program, kernel);
  const nvrtcResult status = nvrtcCompileProgram(program, options.size(), options.data());
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  ASSERT_EQ(status, NVRTC_SUCCESS) << log;

  nvrtcGetCUBINSize(program, &size);
  std::string binary(size, '\0');
  nvrtcGetCUBIN(program, binary.data());
  for (const char* kernel : kernels) {
    const char* symbol = nullptr;
    ASSERT_EQ(nvrtcGetLoweredName(program, kernel, &symbol), NVRTC_SUCCESS);
    EXPECT_NE(binary.find(std::string(".text.") + symbol), std::string::npos) << kernel;
  }
  nvrtcDestroyProgram(&program);
}

}  // namespace
