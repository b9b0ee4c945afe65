// Dynamic time warping in single precision, as a plain recurrence: the least sum of squared differences.
#include <algorithm>
#include <cmath>

#include "workloads/batch.hpp"
#include "workloads/pair.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::bench {

struct Warping {
  using Cell = float;
  using Reads = yoke::Reads<west, north_west, north>;

  YOKE_HD Cell border(Index i, Index j) const { return i + j == 0 ? 0.0F : highest<float>; }
  YOKE_HD Cell operator()(const auto& at, float x, float y) const {
    return yoke::fma(x - y, x - y, yoke::min(at.west(), at.north_west(), at.north()));
  }
};

namespace {

YOKE_BENCH_CLONES float plain_warping(const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<float> above(b.size() + 1, highest<float>);
  std::vector<float> row(b.size() + 1);
  above[0] = 0;
  for (const float x : a) {
    float west = row[0] = highest<float>;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = west = std::fma(x - b[j], x - b[j], std::min(std::min(above[j], above[j + 1]), west));
    }
    above.swap(row);
  }
  return above.back();
}

struct Job {
  static float element(unsigned byte) { return static_cast<float>(byte) / 255; }

  static Solved solve(const Context& context, View<const float> a, View<const float> b) {
    const auto solution = yoke::solve(context, Warping{}, rows(a), columns(b));
    return {solution.last, solution.report};
  }

  static Report solve_batch(const Context& context, const Pairs<float>& pairs, std::vector<float>& answers) {
    return yoke::solve_batch(context, Warping{}, pairs,
                             [&](const auto& pair) { answers.push_back(pair.last); });
  }

  static double plain(const std::vector<float>& a, const std::vector<float>& b) {
    return plain_warping(a, b);
  }
};

}  // namespace

std::unique_ptr<Workload> dtw(const Setup& setup) { return std::make_unique<Pair<Job>>(setup); }
std::unique_ptr<Workload> dtw_batch(const Setup& setup) { return std::make_unique<Batch<Job>>(setup, false); }
std::unique_ptr<Workload> dtw_spread_batch(const Setup& setup) {
  return std::make_unique<Batch<Job>>(setup, true);
}

}  // namespace yoke::bench
