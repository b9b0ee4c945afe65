#include "workloads/bundle.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::bench {
namespace {

class Adjustment final : public Workload {
 public:
  Adjustment(const Setup& setup, const RandomBundleOptions& sizes)
      : context_(setup.context),
        sizes_(sizes),
        start_(random_bundle_problem(sizes)),
        cameras_(setup, start_.cameras),
        points_(setup, start_.points),
        camera_indices_(setup, start_.camera_indices),
        point_indices_(setup, start_.point_indices),
        pixels_(setup, start_.pixels) {}

  std::optional<Index> cell_count() const override { return sizes_.observations; }

  // Every run starts from the first guess, and is timed with the copying of that.
  Report run(const Context& on) override {
    copy(context_, start_.cameras, cameras_.view());
    copy(context_, start_.points, points_.view());
    const BundleResult result = bundle(
        on, {cameras_.view(), points_.view(), camera_indices_.view(), point_indices_.view(), pixels_.view()});
    cost_ = result.final_cost;
    return result.report;
  }

  // No plain loop would have the same bits, so the CPU's cost is the answer, once statistics have checked it.
  Index most_plain_cells() const override { return 0; }
  void run_plain() override { run(context_.on(Device::cpu)); }
  std::optional<double> other_answer(const Context& /*context*/) override {
    run_plain();
    const auto freedom = static_cast<double>(
        std::max<Index>(2 * sizes_.observations - std::ssize(start_.cameras) - std::ssize(start_.points), 0) +
        7);
    const double squares = 2 * cost_ / (sizes_.noise * sizes_.noise);
    if (squares > freedom + 8 * std::sqrt(2 * freedom) + 0.01 * static_cast<double>(sizes_.observations))
      throw Error("bundle ended at the cost " + std::to_string(cost_) + ", which the noise does not explain");
    return take_answer();
  }

  double take_answer() override { return std::exchange(cost_, -1); }

 private:
  Context context_;
  RandomBundleOptions sizes_;
  BundleProblem start_;
  Placed<double> cameras_, points_;
  Placed<std::int32_t> camera_indices_, point_indices_;
  Placed<double> pixels_;
  double cost_ = -1;
};

}  // namespace

RandomBundleOptions bundle_sizes(Index cameras, Index observations_each) {
  cameras = std::max<Index>(cameras, 2);
  const Index track = std::min<Index>(cameras, 5),
              points = std::max<Index>(cameras * observations_each / track, 1);
  return {.cameras = cameras, .points = points, .observations = points * track, .seed = 1};
}

std::unique_ptr<Workload> bundle_adjustment(const Setup& setup) {
  return std::make_unique<Adjustment>(setup, bundle_sizes(setup.rows, setup.columns));
}

}  // namespace yoke::bench
