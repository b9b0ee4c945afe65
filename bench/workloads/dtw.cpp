// yoke::dtw in single precision.
#include "yoke/jobs/dtw.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/batch.hpp"
#include "workloads/pair.hpp"

namespace yoke::bench {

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
    const DtwResult result = yoke::dtw(context, a, b);
    return {result.distance, result.report};
  }

  static Report solve_batch(const Context& context, const Pairs<float>& pairs, std::vector<float>& answers) {
    return dtw_distances(context, pairs,
                         [&](const PairDtw& pair) { answers.push_back(static_cast<float>(pair.distance)); });
  }

  static double plain(const std::vector<float>& a, const std::vector<float>& b) {
    return std::sqrt(double{plain_warping(a, b)});
  }
};

}  // namespace

std::unique_ptr<Workload> dtw(const Setup& setup) { return std::make_unique<Pair<Job>>(setup); }
std::unique_ptr<Workload> dtw_batch(const Setup& setup) {
  return std::make_unique<Batch<Job>>(setup, Pairing::one_against);
}
std::unique_ptr<Workload> dtw_spread_batch(const Setup& setup) {
  return std::make_unique<Batch<Job>>(setup, Pairing::spread);
}

}  // namespace yoke::bench
