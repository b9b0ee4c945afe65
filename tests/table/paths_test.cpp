// keep_path against a walk through a plain table, for paths that go everywhere.
#include "table/mixer.hpp"

namespace yoke::test {
namespace {

template <class Recurrence>
std::optional<Path> plain_path(const PlainTable<Recurrence>& plain, PathStep at, auto origin_of) {
  std::vector<PathStep> steps;
  while (plain.is_in_band(at.row, at.column)) {
    const Origin origin = plain.is_inside(at.row, at.column) ? origin_of(at) : path_start;
    if (origin.kind == Origin::Kind::start) return Path{at, {steps.rbegin(), steps.rend()}};
    steps.push_back({at.row, at.column, at.part, origin.from});
    at = {at.row + rows_of(origin.from), at.column + columns_of(origin.from), origin.part};
  }
  return std::nullopt;
}

// Either side of a patch and of a grid's square, thin, and large enough for three levels.
const std::vector<Shape> path_shapes{{0, 0},    {0, 5},     {5, 0},      {1, 1},      {3, 7},    {64, 64},
                                     {65, 63},  {63, 66},   {128, 128},  {129, 257},  {1, 3000}, {3000, 1},
                                     {2100, 3}, {70, 8300}, {513, 1023}, {4200, 1100}};

// The budget that the error names.
Index least_budget(auto solve_within) {
  try {
    solve_within(-1);
  } catch (const Error& error) {
    const std::string text = error.what();
    return std::stoll(text.substr(text.find("at least ") + 9));
  }
  ADD_FAILURE() << "no error";
  return 0;
}

}  // namespace

class Paths : public OnEachBackEnd {
 protected:
  // From the last cell, with the default budget and with the least.
  template <class Recurrence, class... Band>
  void check_paths(const std::vector<Shape>& list, Band... radius) const {
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint8_t>(shape.rows, 1, 0, 255);
      const auto y = random_values<std::uint16_t>(shape.columns, 2, 0, 65535);
      const Recurrence rule;
      const PlainTable plain(
          rule, shape, [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); },
          radius...);
      const auto expected =
          plain_path(plain, {plain.last_row_index(), plain.last_column_index(), 2}, [&](PathStep at) {
            return rule.origin(plain.at(at.row, at.column), plain.cell(at.row, at.column), at.part,
                               x[std::size_t(at.row)], y[std::size_t(at.column)]);
          });
      const auto within = [&](Index bytes) {
        return solve(context(), rule, rows(x), columns(y), keep_path({bytes, 2}), band(radius)...);
      };
      for (const Index bytes : {Tracing{}.memory_bytes, least_budget(within)}) {
        const auto solution = within(bytes);
        EXPECT_EQ(solution.last, plain.last());
        ASSERT_TRUE(solution.path == expected) << "within " << bytes << " bytes";
      }
    }
  }

  // From the best cell, with every cell kept too, and the inputs on the accelerator if there is one.
  template <class Recurrence>
  void check_with_cells(const std::vector<Shape>& list) const {
    const Location home = has_accelerator() && !has_little_memory() ? Location::gpu() : Location::host();
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint32_t>(shape.rows, 1, 0, 1 << 30);
      const auto input = random_values<std::uint32_t>(shape.cells(), 3, 0, 1 << 30);
      const Recurrence rule{.starts_rarely = shape.rows % 2 == 1};
      const auto input_at = [&](auto i, auto j) {
        return input[std::size_t(Index(i) * shape.columns + Index(j))];
      };
      const PlainTable plain(rule, shape, [&](const auto& at, std::size_t i, std::size_t j) {
        return rule(at, x[i], input_at(i, j));
      });
      const auto [row, column] = plain.best(LowBits{}, true);
      const auto expected =
          row < 0 ? std::nullopt
                  : plain_path(
                        plain, {row, column},
                        [&](PathStep at) {
                          return rule.origin(plain.at(at.row, at.column), plain.cell(at.row, at.column),
                                             at.part, x[std::size_t(at.row)], input_at(at.row, at.column));
                        });
      const auto placed_x = placed(x, home);
      const auto placed_input = placed(input, home);
      std::vector<std::uint32_t> output(input.size());
      const auto solution = solve(context(), rule, rows(placed_x.view()),
                                  cells(MatrixView(placed_input.data(), shape.rows, shape.columns, home)),
                                  keep_cells(as_matrix(output, shape)), keep_max(LowBits{}), keep_path());
      ASSERT_TRUE(same(output, plain.projected(std::identity()), shape.columns));
      ASSERT_TRUE(solution.path == expected);
    }
  }
};
YOKE_ON_EACH_BACK_END(Paths);

TEST_P(Paths, AntiDiagonal) { check_paths<Mixer<west, north_west, north>>(path_shapes); }
TEST_P(Paths, ThroughManySquares) { check_paths<Mixer<west, north_west, north>>({{4500, 4300}}); }
TEST_P(Paths, InRanges) { check_paths<Mixer<north_west, north, north_east>>(path_shapes); }
TEST_P(Paths, ByColumnsWithCells) {
  check_with_cells<Mixer<north, north_east, east, south_east>>(path_shapes);
}
TEST_P(Paths, UpwardInRangesWithCells) { check_with_cells<Mixer<south, south_east>>(path_shapes); }

TEST_P(Paths, CheckpointsComeFromAGpuWhileItRuns) {
  if (!is_real_gpu() || has_little_memory() || GetParam().fronts)
    GTEST_SKIP() << "it is for a real GPU, which needs so large a table to run it in panels";
  const auto x = random_values<std::uint8_t>(131'000, 1, 0, 255);
  const auto y = random_values<std::uint16_t>(120'001, 2, 0, 65535);
  const auto expect_as_on_cpu = [&](auto rule, auto... radius) {
    const auto path = [&](Device device) {
      return solve(context().on(device), rule, rows(x), columns(y), keep_path(), band(radius)...)
          .path.value();
    };
    EXPECT_TRUE(path(context().device()) == path(Device::cpu));
  };
  expect_as_on_cpu(Mixer<west, north_west, north>{});
  expect_as_on_cpu(Widest{}, Index{3000});
}

TEST_P(Paths, EveryNeighbourInABand) {
  if (GetParam().fronts) GTEST_SKIP() << "fronts have no bands";
  for (const Index radius : {0, 5, 300, 10'000}) {
    SCOPED_TRACE(radius);
    check_paths<Widest>(path_shapes, radius);
  }
}

}  // namespace yoke::test
