#include "yoke/jobs/spmv.hpp"

#include <cmath>
#include <thread>

#include "support/faults.hpp"
#include "support/sparse.hpp"

namespace yoke::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

template <class T>
std::vector<T> plain_product(const Csr<T>& matrix, const std::vector<T>& x) {
  std::vector<T> y;
  for (Index row = 0; row < matrix.rows(); ++row) {
    T& sum = y.emplace_back(0);
    matrix.for_each_in(row, [&](Index column, T value) { sum += value * x.data()[column]; });
  }
  return y;
}

template <class T>
std::vector<T> whole_numbers(Index size) {
  return random_matrix<T>(1, 1, [=](Index /*row*/) { return size; }).values;
}

// Either side of a short row's limit, of a segment, and of 32 segments.
Index edge_length(Index row) {
  constexpr Index lengths[] = {0, 1, 127, 128, 129, 160, 161, 1023, 1024, 1025, 2049, 32769};
  return row % 9 == 0 && row / 9 < std::ssize(lengths) ? lengths[row / 9] : row % 6;
}

class Spmv : public OnMatrices {
 protected:
  template <class T>
  void expect_plain_product(const Csr<T>& matrix) {
    const std::vector<T> x = whole_numbers<T>(matrix.columns), expected = plain_product(matrix, x);
    for (const auto& [in, out] : place_pairs()) {
      SCOPED_TRACE(testing::Message()
                   << matrix.rows() << " rows, from " << in.gpu_index() << " to " << out.gpu_index());
      const SpmvPlan<T> plan(context(), held(matrix, in).view());
      const Buffer<T> y = placed(std::vector<T>(expected.size(), 99), out);
      const Report report = plan.apply(context(), placed(x, in).view(), y.view()).report;
      EXPECT_EQ(fetched(y), expected);
      expect_devices(report, matrix.rows(), matrix.rows() > 32 ? 2 : 1);
    }
  }
};
YOKE_ON_EACH_DEVICE_SET(Spmv);

TEST_P(Spmv, EqualsThePlainProduct) {
  for (const Index rows : {0, 1, 2, 31, 32, 33, 1000, 16385})
    expect_plain_product(random_matrix<double>(rows, 777, up_to(9)));
  expect_plain_product(random_matrix<float>(40, 0, up_to(9)));
  expect_plain_product(random_matrix<float>(333, 5000, edge_length));
  expect_plain_product(random_matrix<double>(333, 5000, edge_length));
}

TEST_P(Spmv, GivesTheSameBitsAsOneThreadWithoutAPlan) {
  Csr<float> matrix = random_matrix<float>(333, 5000, edge_length);
  std::vector<float> x = whole_numbers<float>(5000), expected(333), y(333);
  for (std::size_t k = 0; k < matrix.values.size(); ++k) matrix.values[k] = std::sin(float(k));
  for (float& value : x) value /= 7;
  spmv(Context({.device = Device::cpu, .threads = 1}), matrix.view(), x, expected);
  const std::vector<float> plain = plain_product(matrix, x);
  for (std::size_t k = 0; k < plain.size(); ++k) EXPECT_NEAR(expected[k], plain[k], 1e-3);

  const SpmvPlan<float> plan(context(), matrix.view());
  for (int again = 0; again < 6; ++again) {  // while the split moves
    plan.apply(context(), x, y);
    EXPECT_TRUE(same_bits(std::exchange(y, std::vector<float>(333)), expected));
  }
  expect_devices(spmv(context(), matrix.view(), x, y).report, 333, 2);
  EXPECT_TRUE(same_bits(y, expected));
}

TEST_P(Spmv, KeepsANaNToTheRowsThatReadIt) {
  const Csr<double> matrix = graph_of<double>(3, {{0, 0, 2}, {0, 1, 3}, {1, 2, 4}});
  const std::vector<double> x{NAN, 1, 5};
  std::vector<double> y(3, 9);
  SpmvPlan<double>(context(), matrix.view()).apply(context(), x, y);
  EXPECT_THAT(y, ElementsAre(testing::IsNan(), 20, 0));
}

TEST_P(Spmv, RefusesAMalformedMatrix) {
  std::vector<double> x(3), y(3);
  for (const auto& each : malformed_matrices()) {
    for (const Location place : places())
      EXPECT_THAT(refusal([&] { spmv(context(), held(each.first, place).view(), x, y); }),
                  HasSubstr(each.second));
  }
}

TEST(SpmvPlans, SendTheMatrixOnceAndTheDenseRowsToTheGpu) {
  const Context context({.device = Device::hybrid, .test_devices = {{}}});
  const Csr<double> matrix =
      random_matrix<double>(6400, 100, [](Index row) { return row % 100 == 0 ? 5000 : 1; });
  std::vector<double> x(100), y(6400);
  const SpmvPlan<double> plan(context, matrix.view());
  const Report first = plan.apply(context, x, y).report;
  EXPECT_GT(first.devices.at(1).bytes_to_device, 12 * plan.entries());
  EXPECT_LE(first.work_on(DeviceKind::test), 64);
  EXPECT_EQ(plan.apply(context, x, y).report.devices.at(1).bytes_to_device, 800);
}

TEST(SpmvPlans, ServeSeveralThreadsAtOnce) {
  const Context context({.device = Device::hybrid, .test_devices = {{}}});
  const Csr<double> matrix = random_matrix<double>(333, 500, edge_length);
  const std::vector<double> x = whole_numbers<double>(500);
  const SpmvPlan<double> plan(context, matrix.view());
  std::vector<std::vector<double>> ys(4, std::vector<double>(333));
  {
    std::vector<std::jthread> threads(ys.size());
    for (std::size_t k = 0; k < ys.size(); ++k)
      threads[k] = std::jthread([&, k] { plan.apply(context, x, ys[k]); });
  }
  EXPECT_THAT(ys, testing::Each(plain_product(matrix, x)));
}

TEST(SpmvPlans, RefuseWhatDoesNotFit) {
  const Context context({.device = Device::cpu});
  Csr<double> matrix = graph_of<double>(3, {{0, 1}});
  const SpmvPlan<double> plan(context, matrix.view());
  std::vector<double> two(2), three(3), other(3);
  EXPECT_THAT(refusal([&] { plan.apply(context, two, three); }),
              HasSubstr("needs an x of 3 and a y of 3, not of 2 and 3"));
  EXPECT_THAT(refusal([&] { plan.apply(context, three, three); }), HasSubstr("overlaps"));
  EXPECT_THAT(refusal([&] { plan.apply(Context(), three, other); }), HasSubstr("another context"));
  EXPECT_THAT(refusal([&] { SpmvPlan<double>(context, {}); }), HasSubstr("0 rows need 1 starts, not 0"));
  matrix.values.clear();
  EXPECT_THAT(refusal([&] { spmv(context, matrix.view(), three, other); }),
              HasSubstr("1 indices, and 0 values"));
}

TEST(SpmvPlans, ReportEachFaultOfADevice) {
  const Csr<double> matrix = random_matrix<double>(100, 50, up_to(200));
  const std::vector<double> x = whole_numbers<double>(50);
  for (const Device device : {Device::gpu, Device::hybrid}) {
    expect_error_at_each_fault(device, [&](const Context& context) {
      std::vector<double> y(100);
      spmv(context, matrix.view(), x, y);
      EXPECT_EQ(y, plain_product(matrix, x));
    });
  }
}

}  // namespace
}  // namespace yoke::test
