// What solve refuses, and how. g++ compiles this file, so its recurrence has no GPU kernels.
#include <gmock/gmock.h>

#include <cmath>

#include "yoke/yoke.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Same {
  using Cell = float;
  using Reads = yoke::Reads<north>;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& /*at*/, auto... inputs) const { return (0.0F + ... + inputs); }
};

struct DiagonalSum {
  using Cell = int;
  using Reads = yoke::Reads<north_west>;

  ScoreTable score_table;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& at, int score) const { return at.north_west() + score; }
};

auto refusal(const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); }

class Arguments : public testing::Test {
 protected:
  const Context context{{.device = Device::cpu}};
  Matrix<float> matrix{3, 4, 1};

  auto solving(MatrixView<float> input, MatrixView<float> output) const {
    return [=, this] { solve(context, Same{}, cells(input), keep_cells(output)); };
  }
};

TEST_F(Arguments, SizesMustAgree) {
  Matrix<float> wider(3, 5);
  EXPECT_THAT(solving(matrix, wider), refusal("keep_cells() has 5 columns, but cells() has 4"));
  EXPECT_THAT([&] { solve(context, Same{}, shape(2, 4), cells(matrix), keep_min()); },
              refusal("cells() has 3 rows, but shape() has 2"));
}

TEST_F(Arguments, BothSidesMustBeKnownAndSane) {
  std::vector<float> row(4);
  EXPECT_THAT([&] { solve(context, Same{}, keep_last_row(row)); }, refusal("nothing says how many rows"));
  EXPECT_THAT([&] { solve(context, Same{}, shape(-1, 4)); }, refusal("negative"));
  EXPECT_THAT([&] { solve(context, Same{}, shape(Index{1} << 39, Index{1} << 39)); }, refusal("cannot have"));
}

TEST_F(Arguments, ViewsMustBeUsable) {
  Matrix<float> output(3, 4);
  EXPECT_THAT(solving({nullptr, 3, 4}, output), refusal("cells() is a null pointer"));
  EXPECT_THAT(solving({matrix.data(), 3, 4, 2}, output), refusal("4 columns, but a stride of 2"));
  EXPECT_THAT(solving({matrix.data(), -3, 4}, output), refusal("negative size"));
}

TEST_F(Arguments, TheOutputMustNotOverlapAnInput) {
  EXPECT_THAT(solving(matrix, matrix), refusal("keep_cells() overlaps cells()"));
  EXPECT_THAT(solving({matrix.data(), 3, 2, 4}, {matrix.data() + 1, 3, 2, 4}), refusal("overlaps"));
  EXPECT_THAT(solving({matrix.data(), 2, 2, 4}, {matrix.data() + 3, 2, 2, 4}), refusal("overlaps"));
  EXPECT_NO_THROW(solving({matrix.data(), 3, 2, 4}, {matrix.data() + 2, 3, 2, 4})());
}

TEST_F(Arguments, AScoreTableMustKeepToItsLimits) {
  const std::vector<std::uint8_t> a{255, 255}, b{0, 255};
  const auto single = [&](const DiagonalSum& rule) { return solve(context, rule, rows(a), columns(b)).last; };
  const auto batched = [&](const DiagonalSum& rule) {
    Ragged<std::uint8_t> subjects;
    subjects.push_back(b);
    int last = 0;
    solve_batch(context, rule, one_against(a, subjects), [&](const auto& pair) { last = pair.last; });
    return last;
  };
  constexpr int last_code = ScoreTable::codes - 1, last_row = last_code * ScoreTable::stride;
  DiagonalSum fullest;
  fullest.score_table.code_of[255] = last_code;
  fullest.score_table.scores[last_row] = 3;
  fullest.score_table.scores[last_row + last_code] = ScoreTable::most_score;
  DiagonalSum high_code = fullest, high_score = fullest;
  ++high_code.score_table.code_of[255];
  ++high_score.score_table.scores[last_row + last_code];

  for (const auto& run : std::vector<std::function<int(const DiagonalSum&)>>{single, batched}) {
    EXPECT_EQ(run(fullest), 130);
    EXPECT_THAT([&] { run(high_code); }, refusal("code_of[255] is 28, but a code must be less than 28"));
    EXPECT_THAT([&] { run(high_score); }, refusal("scores[891] is 128, but a score must be from 0 to 127"));
  }
}

TEST_F(Arguments, NaNIsNeverTheBest) {
  matrix(0, 0) = matrix(2, 3) = std::nanf("");
  matrix(1, 2) = matrix(2, 0) = -2;
  const Best<float> best = solve(context, Same{}, cells(matrix), keep_min()).best;
  EXPECT_EQ(std::tuple(best.value, best.row, best.column), std::tuple(-2.0F, 1, 2));
}

TEST_F(Arguments, WhenEveryKeyIsTheWorstTheFirstCellIsBest) {
  const Matrix<float> walls(3, 4, highest<float>);
  const Best<float> best = solve(context, Same{}, cells(walls), keep_min()).best;
  EXPECT_EQ(std::tuple(best.value, best.row, best.column), std::tuple(highest<float>, 0, 0));
}

TEST_F(Arguments, AForcedGpuNeverFallsBack) {
  const char* cause = context.gpu_problem() ? "no usable GPU" : "not compiled by nvcc";
  for (const Device device : {Device::gpu, Device::hybrid}) {
    EXPECT_THAT([&] { solve(context.on(device), Same{}, shape(0, 0)); },
                ThrowsMessage<DeviceError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace yoke::test
