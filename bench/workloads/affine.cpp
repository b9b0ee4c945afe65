// The score of an affine alignment: of one pair and of many, in 32 bits and in 16.
#include "workloads/affine.hpp"

#include "workloads/batch.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::bench {
namespace {

template <class... Options>
struct Job : AffineJob {
  static Solved solve(const Context& context, View<const char32_t> a, View<const char32_t> b) {
    const auto solution = yoke::solve(context, Affine<int>{}, rows(a), columns(b), Options{}...);
    return {static_cast<double>(solution.last.best), solution.report};
  }

  static Report solve_batch(const Context& context, const Pairs<char32_t>& pairs,
                            std::vector<float>& answers) {
    const auto keep = [&](const auto& pair) { answers.push_back(static_cast<float>(pair.last.best)); };
    return yoke::solve_batch(context, Affine<int>{}, pairs, keep, Options{}...);
  }
};
using NarrowJob = Job<decltype(narrow())>;

}  // namespace

std::unique_ptr<Workload> affine(const Setup& setup) { return std::make_unique<Pair<Job<>>>(setup); }
std::unique_ptr<Workload> affine_narrow(const Setup& setup) {
  return std::make_unique<Pair<NarrowJob>>(setup);
}
std::unique_ptr<Workload> affine_batch(const Setup& setup) {
  return std::make_unique<Batch<Job<>>>(setup, Pairing::one_against);
}
std::unique_ptr<Workload> affine_narrow_batch(const Setup& setup) {
  return std::make_unique<Batch<NarrowJob>>(setup, Pairing::one_against);
}

}  // namespace yoke::bench
