#include "yoke/jobs/sor.hpp"

#include <numbers>

#include "support/back_ends.hpp"
#include "support/faults.hpp"
#include "support/inputs.hpp"
#include "support/thread_ranks.hpp"
#include "workloads/plain_sor.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array methods{SorMethod::red_black, SorMethod::jacobi, SorMethod::lexicographic};

const Context& cpu() {
  static const Context context({.device = Device::cpu});
  return context;
}

template <class T>
struct Case {
  Case(Shape size, SorMethod method, bool has_source, Index sweeps)
      : shape(size),
        options{.method = method,
                .omega = method == SorMethod::jacobi ? 0.9 : 1.7,
                .threshold = 0,
                .max_sweeps = sweeps,
                .check_every = 2,
                .spacing = 0.3},
        start(random_values<T>(shape.cells(), 1, -1000, 1000)),
        source(random_values<T>(has_source ? shape.cells() : 0, 2, -1000, 1000)) {}

  // Lexicographic sweeps are in double.
  std::pair<std::vector<T>, SorResult> plain() const {
    const auto in = [this]<class Number>(Number /*zero*/) {
      std::vector<Number> grid(start.begin(), start.end());
      const SorResult result = bench::plain_sor(grid, shape.columns, options, {source.begin(), source.end()});
      return std::pair(std::vector<T>(grid.begin(), grid.end()), result);
    };
    return options.method == SorMethod::lexicographic ? in(0.0) : in(T());
  }

  SorResult run(const Context& context, std::vector<T>& grid) const {
    grid = start;
    return sor(context, as_matrix(grid, shape), options,
               source.empty() ? MatrixView<const T>()
                              : MatrixView<const T>(source.data(), shape.rows, shape.columns));
  }

  SorResult check(const Context& context) const {
    SCOPED_TRACE(shape.name() + ", method " + std::to_string(static_cast<int>(options.method)));
    std::vector<T> grid;
    const SorResult result = run(context, grid);
    const auto [expected, plain_result] = plain();
    EXPECT_TRUE(same(grid, expected, shape.columns));
    EXPECT_EQ(result.sweeps, plain_result.sweeps);
    EXPECT_EQ(result.change, plain_result.change);
    EXPECT_EQ(result.converged, plain_result.converged);
    return result;
  }

  Shape shape;
  SorOptions options;
  std::vector<T> start, source;
};

// Either side of a vector, of a warp's 60 or 120 columns and its rows, and of the CPU's blocks.
const std::vector<Shape> grids{{3, 3},   {3, 4},   {4, 3},    {5, 7},    {6, 16},  {7, 17},
                               {9, 33},  {33, 59}, {34, 60},  {35, 61},  {8, 119}, {5, 121},
                               {3, 512}, {4, 513}, {6, 1025}, {5, 2050}, {300, 5}, {131, 190}};

class Sor : public OnEachBackEnd {};
YOKE_ON_EACH_DEVICE_SET(Sor);

TEST_P(Sor, HasThePlainLoopsBits) {
  bool has_source = false;
  for (const Shape shape : grids) {
    for (const SorMethod method : methods) {
      has_source = !has_source;
      const SorResult result = Case<double>(shape, method, has_source, 5).check(context());
      expect_forced_devices(result.report, result.sweeps * shape.cells(), shape.rows);
      Case<float>(shape, method, !has_source, 2).check(context());
    }
  }
}

TEST_P(Sor, StreamsAGridThatNoCacheHolds) {
  if (has_little_memory()) GTEST_SKIP() << "the grid is too large for this device";
  Case<double>({1031, 2100}, SorMethod::red_black, true, 2).check(context());
  Case<float>({2051, 2100}, SorMethod::jacobi, false, 1).check(context());
}

TEST_P(Sor, StopsAtTheFirstCheckBelowTheThreshold) {
  for (const SorMethod method : methods) {
    for (const Index every : {1, 7}) {
      Case<double> given({9, 8}, method, true, 1000);
      given.options.threshold = 0.5;
      given.options.check_every = every;
      EXPECT_TRUE(given.check(context()).converged);
    }
  }
}

TEST_P(Sor, LeavesAGridThatIsAllBoundary) {
  for (const Shape shape : {Shape{0, 0}, Shape{0, 5}, Shape{1, 1}, Shape{2, 9}, Shape{9, 2}}) {
    const Case<float> given(shape, SorMethod::red_black, false, 5);
    std::vector<float> grid;
    const SorResult result = given.run(context(), grid);
    EXPECT_TRUE(result.converged);
    EXPECT_EQ(result.sweeps, 0);
    EXPECT_EQ(grid, given.start);
  }
}

TEST_P(Sor, TakesRowsWithGapsInAnyMemory) {
  const Location place = has_accelerator() ? Location::gpu() : Location::host();
  for (const SorMethod method : methods) {
    const Case<float> given({11, 21}, method, true, 3);
    const auto with_gaps = [](const std::vector<float>& values) {
      std::vector<float> wide(std::size_t{11} * 25, -1);
      for (Index row = 0; row < 11; ++row)
        std::copy_n(values.begin() + row * 21, 21, wide.begin() + row * 25);
      return wide;
    };
    for (const Device device : {context().device(), Device::cpu, Device::automatic}) {
      const auto grid = placed(with_gaps(given.start), place),
                 source = placed(with_gaps(given.source), place);
      sor(context().on(device), MatrixView<float>(grid.data(), 11, 21, 25, place), given.options,
          MatrixView<const float>(source.data(), 11, 21, 25, place));
      EXPECT_TRUE(same(fetched(grid), with_gaps(given.plain().first), 25));
    }
  }
}

TEST_P(Sor, RefusesValuesThatAreNotFiniteAndLeavesTheGrid) {
  for (const SorMethod method : methods) {
    for (const std::size_t place : {0U, 3U, 40U, 61U}) {
      Case<double> given({7, 9}, method, true, 50);
      (place == 40 ? given.source : given.start)[place] = place == 3 ? NAN : INFINITY;
      std::vector<double> grid;
      EXPECT_THAT([&] { given.run(context(), grid); }, ThrowsMessage<Error>(HasSubstr("not finite")))
          << place;
      EXPECT_EQ(grid[20], given.start[20]);
    }
  }
}

// u = exp(x) sin(pi y) + x^2 y^3 on the unit square.
double manufactured_error(Index side, SorMethod method) {
  constexpr double pi = std::numbers::pi;
  const double spacing = 1 / static_cast<double>(side - 1);
  std::vector<double> exact, grid, source;
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) {
      const double x = spacing * static_cast<double>(j), y = spacing * static_cast<double>(i);
      const double wave = std::exp(x) * std::sin(pi * y);
      exact.push_back(wave + x * x * y * y * y);
      source.push_back((1 - pi * pi) * wave + 2 * y * y * y + 6 * x * x * y);
      grid.push_back(std::min({i, j, side - 1 - i, side - 1 - j}) == 0 ? exact.back() : 0);
    }
  }
  const SorOptions options{.method = method, .threshold = 1e-12, .spacing = spacing};
  EXPECT_TRUE(sor(cpu(), as_matrix(grid, {side, side}), options, as_matrix(source, {side, side})).converged);
  double error = 0;
  for (std::size_t k = 0; k < grid.size(); ++k) error = std::max(error, std::abs(grid[k] - exact[k]));
  return error;
}

TEST(SorMathematics, HalfTheSpacingLeavesAQuarterOfTheError) {
  for (const SorMethod method : methods) {
    const double coarse = manufactured_error(17, method), middle = manufactured_error(33, method);
    EXPECT_NEAR(coarse / middle, 4, 0.05);
    EXPECT_NEAR(middle / manufactured_error(65, method), 4, 0.05);
  }
}

TEST(SorMathematics, TheDefaultOmegaIsTheBest) {
  Case<double> given({40, 90}, SorMethod::red_black, false, 10'000);
  given.options = {.threshold = 1e-9, .check_every = 1};
  std::vector<double> grid;
  const SorResult best = given.run(cpu(), grid);
  for (const double other : {best.omega - 0.02, best.omega + 0.02}) {
    given.options.omega = other;
    EXPECT_GT(given.run(cpu(), grid).sweeps, best.sweeps);
  }
}

TEST(SorArguments, EachThatMakesNoSenseIsNamed) {
  std::vector<float> grid(12), source(12);
  const auto refuses = [&](const SorOptions& options, const char* cause, Shape shape = {3, 4}) {
    EXPECT_THAT([&] { sor(cpu(), as_matrix(grid, {3, 4}), options, as_matrix(source, shape)); },
                ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses({.omega = 2}, "omega is 2");
  refuses({.omega = 0}, "omega is 0");
  refuses({.method = SorMethod::jacobi, .omega = 1.5}, "Jacobi's method needs it");
  refuses({.threshold = NAN}, "the threshold is nan");
  refuses({.max_sweeps = 0}, "max_sweeps is 0");
  refuses({.check_every = 0}, "check_every is 0");
  refuses({.spacing = 1e-30}, "a square that f32 holds");
  refuses({}, "the grid is 3 x 4, and the source 4 x 3", {4, 3});
  refuses({}, "the source cannot have -1 rows", {-1, 3});
}

TEST(SorArguments, AnAnswerThatAFloatCannotHoldIsRefused) {
  std::vector<float> grid(9), source(9, 1e30F);
  const SorOptions options{.method = SorMethod::lexicographic, .max_sweeps = 1, .spacing = 1e10};
  EXPECT_THAT([&] { sor(cpu(), as_matrix(grid, {3, 3}), options, as_matrix(source, {3, 3})); },
              ThrowsMessage<Error>(HasSubstr("too large for f32")));
  EXPECT_EQ(grid[4], 0);
}

TEST(SorSlabs, RanksGiveTheBitsOfOneProcess) {
  const std::vector<ContextOptions> kinds{{.device = Device::cpu, .threads = 2},
                                          {.device = Device::hybrid, .threads = 1, .test_devices = {{}}},
                                          {.device = Device::gpu, .threads = 1, .test_devices = {{}}}};
  for (const Index count : {2, 3}) {
    on_ranks({kinds.end() - count, kinds.end()}, [&](const Context& context) {
      for (const SorMethod method : methods) {
        for (const Index rows : {3, 4, 5, 6, 7, 9, 40})
          Case<double>({rows, 13}, method, rows % 2 == 1, 5).check(context);
      }
    });
  }
}

TEST(SorSlabs, RanksWithDifferentGridsAreRefusedUnlessTheyWorkApart) {
  on_ranks(2, {.device = Device::cpu, .threads = 1}, [&](const Context& context) {
    const Index rank = context.ranks().rank();
    const auto refuses = [&](const Case<double>& given) {
      EXPECT_THAT([&] { given.check(context); },
                  ThrowsMessage<Error>(HasSubstr("rank 1 was not given the same grid")));
    };
    refuses({{2 + 9 * rank, 5}, SorMethod::red_black, false, 3});
    refuses({{9, 5 + rank}, SorMethod::red_black, false, 3});
    refuses({{9, 5}, SorMethod::red_black, rank == 0, 3});
    refuses({{9, 5}, SorMethod::red_black, false, 3 + rank});
    context.parallel().for_each(
        1, [&](Index /*item*/) { Case<double>({9 + rank, 5}, SorMethod::jacobi, false, 3).check(context); });
  });
}

TEST(SorSlabs, TheCpuTakesRowsFromASlowDevice) {
  const Context context(
      {.device = Device::hybrid, .test_devices = {{.delay = std::chrono::microseconds(2000)}}});
  const Case<float> given({200, 300}, SorMethod::red_black, true, 80);
  const Report report = given.check(context).report;
  EXPECT_GT(report.work_on(DeviceKind::cpu), report.work_on(DeviceKind::test) / 4);  // it starts with a 20th
}

TEST(SorSlabs, EachFaultOfADeviceIsAnError) {
  const Case<float> given({9, 9}, SorMethod::red_black, true, 2);
  for (const Device device : {Device::gpu, Device::hybrid})
    expect_error_at_each_fault(device, [&](const Context& context) { given.check(context); });
}

TEST(SorSlabs, AutomaticFinishesOnTheCpuWithTheSameBits) {
  Case<double> given({500, 600}, SorMethod::red_black, false, 12);
  given.options.check_every = 12;
  const std::vector<double> expected = given.plain().first;
  expect_recovery_from_each_fault({.threads = 1}, [&](const Context& context) {
    std::vector<double> grid;
    const Report report = given.run(context, grid).report;
    EXPECT_TRUE(same(grid, expected));
    return report;
  });
}

}  // namespace
}  // namespace yoke::test
