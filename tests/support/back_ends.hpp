// Every way to run a job. A suite derived from OnEachBackEnd runs on each that this machine has.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "yoke/runtime/buffer.hpp"

namespace yoke::test {

struct BackEnd {
  std::string name;
  ContextOptions options;
  std::optional<FrontsOptions> fronts{};  ///< If tables run as fronts.
};

/// The ways to run anything, and those with the ways to run a table as fronts.
std::vector<BackEnd> device_sets();
std::vector<BackEnd> back_ends();
void PrintTo(const BackEnd& back_end, std::ostream* out);

/// A missing GPU is a skip, or a failure if YOKE_REQUIRE_GPU is set.
class OnEachBackEnd : public testing::TestWithParam<BackEnd> {
 protected:
  void SetUp() override;

  const Context& context() const { return *context_; }
  /// Whether there is a GPU or a test device, in use or not, to hold data.
  bool has_accelerator() const;
  bool is_real_gpu() const;
  bool has_little_memory() const { return GetParam().options.gpu_memory > 0; }

  template <class T>
  Buffer<T> placed(const std::vector<T>& values, Location location) const {
    Buffer<T> buffer(context(), std::ssize(values), location);
    copy(context(), values, buffer.view());
    return buffer;
  }

  template <class T>
  std::vector<T> fetched(const Buffer<T>& buffer) const {
    std::vector<T> values(static_cast<std::size_t>(buffer.size()));
    copy<T>(context(), buffer.view(), values);
    return values;
  }

  /// Checks that the devices asked for did all the cells, and that a hybrid run used both kinds if there were
  /// two `units` of work.
  void expect_forced_devices(const Report& report, Index cells, Index units) const;

 private:
  std::optional<Context> context_;
};

#define YOKE_ON_EACH_BACK_END(Suite)                                                \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(::yoke::test::back_ends()), \
                           [](const auto& each) { return each.param.name; })

/// For a suite that solves no tables.
#define YOKE_ON_EACH_DEVICE_SET(Suite)                                                \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(::yoke::test::device_sets()), \
                           [](const auto& each) { return each.param.name; })

}  // namespace yoke::test
