// The case study of "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems",
// section VI-A, on two unrelated DNA strings.
#include "workloads/levenshtein.hpp"

#include "workloads/pair.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::bench {

struct Levenshtein {
  using Cell = int;
  using Reads = yoke::Reads<west, north_west, north>;

  YOKE_HD Cell border(Index i, Index j) const { return static_cast<Cell>(i + j); }
  YOKE_HD Cell operator()(const auto& at, char32_t x, char32_t y) const {
    return where(x == y, at.north_west(), yoke::min(at.north_west(), at.west(), at.north()) + 1);
  }
};

DistanceResult cell_distance(const Context& context, View<const char32_t> a, View<const char32_t> b) {
  auto solution = solve(context, Levenshtein{}, rows(a), columns(b));
  return {{.distance = solution.last}, std::move(solution.report)};
}

namespace {

struct Job {
  static char32_t element(unsigned byte) { return nucleotide(byte); }

  static Solved solve(const Context& context, View<const char32_t> a, View<const char32_t> b) {
    const DistanceResult result = cell_distance(context, a, b);
    return {static_cast<double>(result.distance), result.report};
  }

  static double plain(const std::vector<char32_t>& a, const std::vector<char32_t>& b) {
    return plain_levenshtein(a, b);
  }
};

}  // namespace

std::unique_ptr<Workload> levenshtein(const Setup& setup) { return std::make_unique<Pair<Job>>(setup); }

}  // namespace yoke::bench
