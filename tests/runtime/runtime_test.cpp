#include <gmock/gmock.h>

#include <cstdlib>

#include "core/free_memory.hpp"
#include "runtime/runtime.hpp"
#include "support/back_ends.hpp"
#include "support/inputs.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Context, RefusesNegativeOptions) {
  EXPECT_THAT([] { Context({.threads = -1}); }, ThrowsMessage<Error>(HasSubstr("threads is -1")));
  EXPECT_THAT([] { Context({.gpu_sms = -2}); }, ThrowsMessage<Error>(HasSubstr("gpu_sms is -2")));
}

TEST(Context, NeverHasMoreThreadsThanCores) {
  EXPECT_EQ(Context({.threads = 1}).threads(), 1);
  EXPECT_EQ(Context({.threads = 100'000}).threads(), Context().threads());
}

TEST(Context, ListsATestDeviceAsSuch) {
  const auto devices = Context({.test_devices = {{.memory_bytes = 4096}}}).devices();
  ASSERT_EQ(devices.size(), 2U);
  EXPECT_EQ(devices[0].kind, DeviceKind::cpu);
  EXPECT_EQ(devices[1].kind, DeviceKind::test);
  EXPECT_EQ(devices[1].memory_bytes, 4096);
}

TEST(Cpu, AnExceptionInATaskReachesTheCaller) {
  const Context context;
  const auto throwing = [&] {
    context.runtime().cpu().for_each(100, [](Index k) {
      if (k == 57) throw Error("fifty-seven");
    });
  };
  EXPECT_THAT(throwing, ThrowsMessage<Error>(HasSubstr("fifty-seven")));
}

TEST(MemoryPool, ReusesBlocksAndKeepsToItsLimit) {
  int live = 0;
  int made = 0;
  {
    detail::MemoryPool pool({[&](Index bytes) { return ++live, ++made, std::malloc(std::size_t(bytes)); },
                             [&](void* block) { --live, std::free(block); }},
                            8192, 8192);
    pool.take(4000);
    const auto held = pool.take(4090);
    EXPECT_EQ(made, 1);
    EXPECT_EQ(pool.take(5000), nullptr);
    pool.take(2048);
    EXPECT_NE(pool.take(4096), nullptr);  // after the idle 2048 have been freed
    EXPECT_EQ(live, 2);
  }
  EXPECT_EQ(live, 0);
}

TEST(Buffer, SaysWhatIsWrong) {
  const Context context({.test_devices = {{.memory_bytes = 1 << 20}}});
  EXPECT_THAT([&] { Buffer<int>(context, 1 << 20, Location::gpu()); },
              ThrowsMessage<DeviceError>(HasSubstr("out of memory")));
  EXPECT_THAT([&] { Buffer<int>(context, 1, Location::gpu(1)); },
              ThrowsMessage<DeviceError>(HasSubstr("no GPU 1")));
  EXPECT_THAT([&] { Buffer<int>(context, -1, Location::host()); },
              ThrowsMessage<Error>(HasSubstr("-1 elements")));
  const Buffer<int> six(context, 6, Location::gpu());
  EXPECT_THAT([&] { six.matrix(2, 4); }, ThrowsMessage<Error>(HasSubstr("6 elements are not 2 x 4")));
  EXPECT_THAT([&] { copy(context, std::vector<int>(5), six.view()); },
              ThrowsMessage<Error>(HasSubstr("5 elements")));
}

TEST(Location, ANegativeGpuIsNotTheHost) { EXPECT_THROW(Location::gpu(-1), Error); }

TEST(Buffer, OutlivesItsContext) {
  const Buffer<int> buffer(Context({.test_devices = {{}}}), 3, Location::host());
  buffer.data()[2] = 7;
  EXPECT_EQ(buffer.matrix(3, 1)(2, 0), 7);
}

class Transfers : public OnEachBackEnd {};
YOKE_ON_EACH_DEVICE_SET(Transfers);

TEST_P(Transfers, MoreThanTheStagingAreaGoesThereAndBack) {
  const auto values = random_values<int>(has_little_memory() ? 1001 : 15'000'001, 1, 0, 1 << 30);
  const Location location = has_accelerator() ? Location::gpu() : Location::host();
  const Buffer<int> first(context(), std::ssize(values), location);
  const Buffer<int> second(context(), std::ssize(values), location);
  std::vector<int> back(values.size());
  copy(context(), values, first.view());
  copy(context(), first.view(), second.view());
  copy<int>(context(), second.view(), back);
  EXPECT_TRUE(same(back, values));
}

TEST_P(Transfers, TheGpuIsHeldToTheMultiprocessorsAskedFor) {
  if (GetParam().options.gpu_sms == 0) GTEST_SKIP() << "no limit is set";
  EXPECT_EQ(context().devices().at(1).processors, GetParam().options.gpu_sms);
}

TEST_P(Transfers, ContextsOnAPartOfTheGpuLeaveNoMemoryBehind) {
  if (GetParam().options.gpu_sms == 0) GTEST_SKIP() << "no limit is set";
  const auto resident_after = [&](int contexts) {
    for (int k = 0; k < contexts; ++k) EXPECT_FALSE(Context(GetParam().options).gpu_problem());
    return 1024 * detail::number_in("/proc/self/status", "VmRSS:").value();
  };
  const Index before = resident_after(1);
  EXPECT_LT(resident_after(50) - before, 20 << 20);
}

}  // namespace
}  // namespace yoke::test
