// The recurrence of yoke::cheapest_path on 32-bit costs and sums: it reads 4 bytes for each cell.
#include "jobs/path/checkerboard.hpp"

#include <algorithm>

#include "workloads/workload.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::bench {
namespace {

YOKE_BENCH_CLONES void plain_row(const int* __restrict above, const int* __restrict costs,
                                 int* __restrict row, Index width) {
  for (Index j = 0; j < width; ++j)
    row[j + 1] = costs[j] + std::min(std::min(above[j], above[j + 1]), above[j + 2]);
}

class CheapestCosts final : public Workload {
 public:
  CheapestCosts(const Setup& setup, bool with_path)
      : setup_(setup),
        with_path_(with_path),
        costs_(setup, random_values(setup.rows * setup.columns, 1,
                                    [](unsigned byte) { return static_cast<int>(byte); })),
        totals_(static_cast<std::size_t>(setup.columns)) {}

  Report run(const Context& context) override {
    const detail::Checkerboard<int> rule;
    if (!with_path_) return solve(context, rule, cells(costs_.matrix(setup_)), keep_last_row(totals_)).report;
    auto solution = solve(context, rule, cells(costs_.matrix(setup_)), keep_last_row(totals_),
                          keep_path({}, detail::Cheapest{}));
    path_ = std::move(solution.path);
    return solution.report;
  }

  void run_plain() override {
    std::vector<int> above(totals_.size() + 2);
    above.front() = above.back() = highest<int>;
    std::vector<int> row = above;
    for (Index i = 0; i < setup_.rows; ++i) {
      plain_row(above.data(), costs_.host().data() + i * setup_.columns, row.data(), setup_.columns);
      above.swap(row);
    }
    std::copy(above.begin() + 1, above.end() - 1, totals_.begin());
  }

  double take_answer() override {
    int unexplained = path_ ? std::ranges::min(totals_) : 0;
    for (const PathStep& step : std::exchange(path_, {}).value_or(Path{}).steps)
      unexplained -= costs_.host()[static_cast<std::size_t>(step.row * setup_.columns + step.column)];
    const double answer = checksum(totals_) + unexplained;
    std::ranges::fill(totals_, -1);
    return answer;
  }

 private:
  Setup setup_;
  bool with_path_;
  Placed<int> costs_;
  std::vector<int> totals_;
  std::optional<Path> path_;
};

}  // namespace

std::unique_ptr<Workload> checkerboard(const Setup& setup) {
  return std::make_unique<CheapestCosts>(setup, false);
}
std::unique_ptr<Workload> checkerboard_path(const Setup& setup) {
  return std::make_unique<CheapestCosts>(setup, true);
}

}  // namespace yoke::bench
