// An affine alignment with its path, and in a band.
#include "workloads/affine.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::bench {
namespace {

struct PathJob : AffineJob {
  // The answer is the score of the path's own steps. The letters may be on a GPU.
  static Solved solve(const Context& context, View<const char32_t> a, View<const char32_t> b) {
    const auto solution = yoke::solve(context, Affine<int>{}, rows(a), columns(b), keep_path());
    std::vector<char32_t> x(static_cast<std::size_t>(a.size)), y(static_cast<std::size_t>(b.size));
    copy<char32_t>(context, a, x);
    copy<char32_t>(context, b, y);
    const Path& path = solution.path.value();
    int score = Affine<int>{}.border(path.start.row + 1, path.start.column + 1).best;
    Offset before = north_west;
    for (const PathStep& step : path.steps) {
      const bool is_match = x[static_cast<std::size_t>(step.row)] == y[static_cast<std::size_t>(step.column)];
      score += step.from == north_west ? (is_match ? match : -mismatch)
               : step.from == before   ? -extend
                                       : -open - extend;
      before = step.from;
    }
    if (score != solution.last.best) throw Error("the path does not have the table's score");
    return {static_cast<double>(score), solution.report};
  }
};

struct BandJob : AffineJob {
  static Index radius(Index a_length, Index b_length) { return std::max(a_length, b_length) / 200; }

  static Solved solve(const Context& context, View<const char32_t> a, View<const char32_t> b) {
    const auto solution =
        yoke::solve(context, Affine<int>{}, rows(a), columns(b), band(radius(a.size, b.size)));
    return {static_cast<double>(solution.last.best), solution.report};
  }

  static double plain(const std::vector<char32_t>& a, const std::vector<char32_t>& b) {
    const Index reach = radius(std::ssize(a), std::ssize(b));
    const Index last = std::ssize(b) - std::ssize(a);
    return AffineJob::plain(a, b, {std::min<Index>(last, 0) - reach, std::max<Index>(last, 0) + reach + 1});
  }
};

}  // namespace

std::unique_ptr<Workload> affine_path(const Setup& setup) { return std::make_unique<Pair<PathJob>>(setup); }
std::unique_ptr<Workload> affine_band(const Setup& setup) { return std::make_unique<Pair<BandJob>>(setup); }

}  // namespace yoke::bench
