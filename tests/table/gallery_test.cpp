// The short recurrences of examples/, against loops written from their definitions.
#include "../examples/chamfer.hpp"
#include "../examples/ctc_alignment.hpp"
#include "../examples/frechet.hpp"
#include "../examples/monotonic_alignment.hpp"
#include "../examples/pair_hmm.hpp"
#include "support/back_ends.hpp"
#include "support/batches.hpp"

namespace yoke::test {
namespace {

constexpr float never = lowest<float>;

// The best sums of the last row, over ways that start in one of the first `starts` columns and that
// `may_step(column, width)` allows.
std::vector<float> best_sums(MatrixView<const float> values, Index starts, auto may_step) {
  Matrix<float> sums(values.rows, values.columns, never);
  for (Index t = 0; t < values.rows; ++t) {
    for (Index s = 0; s < values.columns; ++s) {
      if (t == 0 && s < starts) sums(t, s) = values(t, s);
      for (Index width = 0; t > 0 && width <= std::min<Index>(s, 2); ++width) {
        if (may_step(s, width)) sums(t, s) = std::max(sums(t, s), sums(t - 1, s - width) + values(t, s));
      }
    }
  }
  return {&sums(values.rows - 1, 0), &sums(values.rows - 1, 0) + values.columns};
}

double plain_likelihood(View<const char> x, View<const char> y) {
  const PairHmm model;
  Matrix<double> m(x.size + 1, y.size + 1, 0), down(x.size + 1, y.size + 1, 0),
      right(x.size + 1, y.size + 1, 0);
  m(0, 0) = 1;
  for (Index i = 1; i <= x.size; ++i) {
    for (Index j = 1; j <= y.size; ++j) {
      m(i, j) = (x.data[i - 1] == y.data[j - 1] ? model.same : model.different) *
                ((1 - 2 * model.open) * m(i - 1, j - 1) +
                 (1 - model.extend) * (down(i - 1, j - 1) + right(i - 1, j - 1)));
      down(i, j) = model.alone * (model.open * m(i - 1, j) + model.extend * down(i - 1, j));
      right(i, j) = model.alone * (model.open * m(i, j - 1) + model.extend * right(i, j - 1));
    }
  }
  return m(x.size, y.size) + down(x.size, y.size) + right(x.size, y.size);
}

}  // namespace

class Gallery : public OnEachBackEnd {};
YOKE_ON_EACH_DEVICE_SET(Gallery);

TEST_P(Gallery, Frechet) {
  EXPECT_EQ(frechet_distance(context(), {{0, 0}, {4, 0}, {8, 0}}, {{0, 1}, {8, 3}}), std::sqrt(17.0F));
  const auto curve = [](Index count, unsigned seed) {
    std::vector<Point> points;
    for (const auto y : random_values<float>(count, seed, 0, 400))
      points.push_back({float(points.size()) / float(count) * 900, y});
    return points;
  };
  const std::vector<Point> p = curve(700, 1), q = curve(1100, 2);
  std::vector<float> row(q.size() + 1, highest<float>);
  row[0] = 0;
  for (const Point a : p) {
    auto diagonal = std::exchange(row[0], highest<float>);
    for (std::size_t j = 0; j < q.size(); ++j) {
      const float leash = std::hypot(a.x - q[j].x, a.y - q[j].y);
      diagonal = std::exchange(row[j + 1], std::max(leash, std::min({row[j], row[j + 1], diagonal})));
    }
  }
  EXPECT_FLOAT_EQ(frechet_distance(context(), p, q), row.back());
}

TEST_P(Gallery, PairHmm) {
  const auto reads = random_list<char>(lengths(9, 1, 60, 101), 1, 3);
  const auto haplotypes = random_list<char>(lengths(20, 2, 90, 130), 100, 3);
  std::vector<double> expected;
  expected.reserve(180);
  for (Index k = 0; k < 180; ++k) expected.push_back(plain_likelihood(reads[k / 20], haplotypes[k % 20]));
  EXPECT_GT(std::ranges::min(expected), 0);
  EXPECT_TRUE(same(likelihoods(context(), reads, haplotypes), expected));
}

TEST_P(Gallery, ForcedAlignment) {
  EXPECT_FALSE(force_alignment(context(), {1, 2}, {nullptr, 0, 5}));
  for (const Shape size : {Shape{1, 0}, {1, 1}, {9, 4}, {40, 39}, {1500, 400}}) {
    SCOPED_TRACE(size.name());
    const auto text = random_values<int>(size.columns, 1, 1, 3);
    const Shape shape{size.rows, 2 * size.columns + 1};
    auto values = random_values<float>(shape.cells(), 2, -9, 0);
    const MatrixView<const float> scores = as_matrix(values, shape);
    const auto may_step = [&](Index s, Index width) {
      return width < 2 ||
             (width == 2 && s % 2 == 1 && text[std::size_t(s / 2)] != text[std::size_t(s / 2 - 1)]);
    };
    const std::vector<float> ends = best_sums(scores, 2, may_step);
    const float best = std::max(ends.back(), ends[ends.size() - (text.empty() ? 1 : 2)]);
    const std::optional<Path> path = force_alignment(context(), text, scores);
    ASSERT_EQ(path.has_value(), best != never);
    if (!path) continue;
    Index frame = 0, state = 0;
    float sum = 0;
    for (const PathStep& step : path->steps) {
      ASSERT_TRUE(step.row == frame++ && step.column >= state && may_step(step.column, step.column - state));
      state = step.column;
      sum += scores(step.row, state);
    }
    EXPECT_TRUE(frame == shape.rows && state >= shape.columns - 2);
    EXPECT_EQ(sum, best);
  }
}

TEST_P(Gallery, MonotonicAlignment) {
  for (const Shape shape : {Shape{1, 1}, {7, 7}, {2000, 300}}) {
    auto values = random_values<float>(shape.cells(), 1, -9, 0);
    const MatrixView<const float> scores = as_matrix(values, shape);
    Index frame = 0, token = 0;
    float sum = 0;
    for (const int count : durations(context(), scores)) {
      ASSERT_TRUE(count > 0 && frame + count <= shape.rows);
      for (int k = 0; k < count; ++k) sum += scores(frame++, token);
      ++token;
    }
    EXPECT_EQ(frame, shape.rows);
    EXPECT_EQ(sum, best_sums(scores, 1, [](Index, Index width) { return width < 2; }).back());
  }
  std::vector<float> too_few(6);
  EXPECT_EQ(durations(context(), as_matrix(too_few, {2, 3})), std::vector(3, 0));
}

TEST_P(Gallery, Chamfer) {
  const Shape shape{300, 410};
  Matrix<int> marks(shape.rows, shape.columns, unmarked);
  std::vector<int> expected(marks.elements().size(), unmarked);
  for (const Index place : random_values<Index>(25, 1, 0, shape.cells() - 1)) {
    marks.data()[place] = 0;
    for (Index k = 0; k < shape.cells(); ++k) {
      const Index down = std::abs(k / shape.columns - place / shape.columns);
      const Index right = std::abs(k % shape.columns - place % shape.columns);
      expected[std::size_t(k)] =
          std::min(expected[std::size_t(k)], int(3 * std::max(down, right) + std::min(down, right)));
    }
  }
  const Matrix<int> found = chamfer_distances(context(), marks);
  EXPECT_TRUE(same({found.elements().begin(), found.elements().end()}, expected, shape.columns));
}

}  // namespace yoke::test
