#include "yoke/jobs/scan.hpp"

#include <cmath>

#include "support/arrays.hpp"
#include "support/faults.hpp"
#include "yoke/core/math.hpp"

namespace yoke::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

template <class T>
std::vector<T> plain_scan(const std::vector<T>& in, ScanOptions options) {
  T running = options.op == ScanOp::sum ? 0 : options.op == ScanOp::min ? highest<T> : lowest<T>;
  std::vector<T> out;
  for (const T value : in) {
    const T before = running;
    running = options.op == ScanOp::sum   ? running + value
              : options.op == ScanOp::min ? std::min(running, value)
                                          : std::max(running, value);
    out.push_back(options.exclusive ? before : running);
  }
  return out;
}

// Sums that even a float holds exactly, and extremes that keep changing.
template <class T>
std::vector<T> input_for(ScanOp op, Index size) {
  std::vector<T> values = random_values<T>(size, 1, std::is_signed_v<T> ? -20 : 0, 20);
  if (op == ScanOp::sum) return values;
  const T middle = std::is_signed_v<T> ? 0 : highest<T> / 2;
  for (Index k = -size / 2; T& value : values) {
    const Index drift = (op == ScanOp::max ? k++ : -k++) / 3;
    value += middle + static_cast<T>(drift);
  }
  return values;
}

class Scan : public OnArrays {
 protected:
  template <class T>
  std::vector<T> scanned(const std::vector<T>& in, ScanOptions options = {}) const {
    std::vector<T> out(in.size(), T{77});
    expect_devices(scan(context(), in, out, options).report, std::ssize(in), std::ssize(in));
    return out;
  }
};
YOKE_ON_EACH_DEVICE_SET(Scan);

TEST_P(Scan, MatchesThePlainLoop) {
  for_each_number([&]<class T>(T /*zero*/) {
    for (const ScanOp op : {ScanOp::sum, ScanOp::min, ScanOp::max}) {
      for (const Index size : lengths) {
        const std::vector<T> in = input_for<T>(op, size);
        for (const bool exclusive : {false, true})
          ASSERT_TRUE(same(scanned(in, {op, exclusive}), plain_scan(in, {op, exclusive})))
              << typeid(T).name() << size;
      }
    }
  });
}

TEST_P(Scan, StreamsAnArrayLargerThanTheCachesFromAnyAlignment) {
  const auto in = input_for<std::int32_t>(ScanOp::sum, 4'300'003);
  std::vector<std::int32_t> out(in.size() + 3);
  for (const bool exclusive : {false, true}) {
    scan(context(), in, std::span(out).subspan(3), {.exclusive = exclusive});
    EXPECT_TRUE(same({out.begin() + 3, out.end()}, plain_scan(in, {.exclusive = exclusive})));
  }
}

TEST_P(Scan, WorksInPlaceAndBetweenAnyMemories) {
  const auto in = input_for<std::int64_t>(ScanOp::sum, 50'001);
  const std::vector<std::int64_t> tail(in.begin() + 1, in.end());
  for (const Location from : places()) {
    for (const Location to : places()) {
      const Buffer<std::int64_t> source = placed(in, from), target = placed(tail, to);
      scan(context(), View(source.data() + 1, source.size() - 1, from), target.view());
      EXPECT_TRUE(same(fetched(target), plain_scan(tail, {})));
      EXPECT_TRUE(same(fetched(source), in));
      scan(context(), source.view(), source.view(), {.exclusive = true});
      EXPECT_TRUE(same(fetched(source), plain_scan(in, {.exclusive = true})));
    }
  }
}

TEST_P(Scan, FindsAnOverflowAnywhereAndOnlyInAResult) {
  const auto check = [&]<class T>(T /*zero*/) {
    for (const std::size_t place : {1U, 7U, 8U, 4096U, 8192U, 32768U, 70'001U, 99'999U}) {
      std::vector<T> in(100'000);
      in[place / 2] = highest<T>;
      in[place] = 1;
      EXPECT_THAT(refusal([&] { scanned(in); }), HasSubstr("beyond the range")) << place;
      const bool is_last = place + 1 == in.size();
      EXPECT_EQ(refusal([&] { scanned(in, {.exclusive = true}); }) == "nothing was thrown", is_last) << place;
      if constexpr (std::is_signed_v<T>) {
        in[place / 2] = lowest<T>;
        in[place] = -1;
        EXPECT_THAT(refusal([&] { scanned(in); }), HasSubstr("beyond the range")) << place;
        in[place] = 0;
        in[0] = lowest<T>;  // so that the rest add up to more than the type holds
        in[place / 2 + 1] = in[99'990] = highest<T>;
        in[place / 2] = place > 1 ? 0 : in[0];
        EXPECT_TRUE(same(scanned(in), plain_scan(in, {})));
      }
    }
  };
  check(std::int32_t{});
  check(std::uint32_t{});
  check(std::int64_t{});
  check(std::uint64_t{});
}

TEST_P(Scan, CarriesANanOnAndPutsMinusZeroBelowZero) {
  std::vector<float> in(70'000, 0);
  in[9000] = -0.0F;
  in[40'000] = -std::nanf("");
  const auto least = scanned(in, {ScanOp::min}), greatest = scanned(in, {ScanOp::max});
  EXPECT_FALSE(std::signbit(least[8999]) || std::signbit(greatest[39'999]));
  EXPECT_TRUE(std::signbit(least[9000]) && std::signbit(least[39'999]) && least[39'999] == 0);
  for (const auto& out : {least, greatest, scanned(in)})
    EXPECT_EQ(std::ranges::count_if(out, [](float value) { return std::isnan(value); }), 30'000);
}

TEST_P(Scan, SumsFloatsWithinItsTolerance) {
  std::vector<float> in = random_values<float>(2'000'000, 2, 1, 1'000'000);
  for (float& value : in) value /= 777;
  const std::vector<float> out = scanned(in);
  double sum = 0, worst = 0;
  for (std::size_t k = 0; k < in.size(); ++k) {
    sum += in[k];
    worst = std::max(worst, std::abs(out[k] - sum) / sum);
  }
  EXPECT_LT(worst, 1e-5);
}

TEST(Scans, GiveKnownAnswers) {
  const Context context;
  const std::vector in{3, -1, 4, -5};
  std::vector<int> out(4);
  scan(context, in, out);
  EXPECT_THAT(out, ElementsAre(3, 2, 6, 1));
  scan(context, in, out, {ScanOp::min, true});
  EXPECT_THAT(out, ElementsAre(highest<int>, 3, -1, -1));
}

TEST(Scans, RefuseArraysThatDoNotFit) {
  const Context context;
  std::vector<int> all(10);
  const std::span span(all);
  EXPECT_EQ(refusal([&] { scan(context, span.first(4), span.last(5)); }),
            "scan: an input has 4 elements, and an output 5");
  EXPECT_EQ(refusal([&] { scan(context, span.first(6), span.last(6)); }),
            "scan: an output overlaps another array");
  EXPECT_THAT(refusal([&] { scan(context, View<int>(nullptr, 10), all); }), HasSubstr("null pointer"));
  EXPECT_THAT(refusal([&] { scan(context, View<int>(all.data(), -1), all); }), HasSubstr("cannot have -1"));
}

TEST(Scans, TellOfAFailingDevice) {
  const auto in = input_for<int>(ScanOp::sum, 70'000);
  expect_error_at_each_fault(Device::gpu, [&](const Context& context) {
    std::vector<int> out(in.size());
    scan(context, in, out);
    EXPECT_TRUE(same(out, plain_scan(in, {})));
  });
}

}  // namespace
}  // namespace yoke::test
