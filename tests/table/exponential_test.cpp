#include "yoke/core/exponential.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace yoke::test {
namespace {

template <class T>
class Exponential : public testing::Test {
 protected:
  static void expect_near(T found, long double exact, T x) {
    const auto rounded = static_cast<T>(exact);
    const T unit = std::nextafter(std::abs(rounded), highest<T>) - std::abs(rounded);
    ASSERT_TRUE(found == rounded || std::abs(found - exact) <= 2 * unit) << x << " gives " << found;
  }
};
using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(Exponential, Floats);

TYPED_TEST(Exponential, IsWithinTwoUnitsInTheLastPlace) {
  using T = TypeParam;
  using Bits = typename detail::FloatFormat<T>::Bits;
  std::mt19937_64 random(1);
  for (int k = 0; k < 200'000 && !this->HasFailure(); ++k) {
    const T any = std::bit_cast<T>(static_cast<Bits>(random()));
    const T reach = k % 2 == 0 ? 2 : detail::FloatFormat<T>::most_exp + 5;
    for (const T x : {std::isnan(any) ? 1 : any, std::uniform_real_distribution<T>(-reach, reach)(random)}) {
      this->expect_near(yoke::exp(x), std::exp(static_cast<long double>(x)), x);
      this->expect_near(yoke::log(std::abs(x)), std::log(static_cast<long double>(std::abs(x))), x);
    }
  }
}

TYPED_TEST(Exponential, HasTheUsualSpecialValues) {
  using T = TypeParam;
  EXPECT_EQ(yoke::exp(T{0}), 1);
  EXPECT_EQ(yoke::exp(lowest<T>), 0);
  EXPECT_EQ(yoke::exp(highest<T>), highest<T>);
  EXPECT_EQ(yoke::log(T{1}), 0);
  EXPECT_EQ(yoke::log(-T{0}), lowest<T>);
  EXPECT_EQ(yoke::log(highest<T>), highest<T>);
  const T nan = std::numeric_limits<T>::quiet_NaN();
  for (const T result : {yoke::exp(nan), yoke::log(nan), yoke::log(T{-1})}) EXPECT_TRUE(std::isnan(result));
}

}  // namespace
}  // namespace yoke::test
