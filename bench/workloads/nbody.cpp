#include "workloads/nbody.hpp"

#include <algorithm>

namespace yoke::bench {
namespace {

constexpr Index most_samples = 256;

// Devices round differently, so the answer is how many of some bodies are within the tolerance.
template <class T>
class Accelerations final : public Workload {
 public:
  Accelerations(const Setup& setup, GravityForm form)
      : context_(setup.context),
        law_{.softening = 0.01, .form = form},
        bodies_(plummer_sphere<T>(std::max<Index>(setup.rows, 2), 1)),
        masses_(setup, bodies_.masses),
        positions_(setup, bodies_.positions),
        results_(setup, std::vector<T>(bodies_.positions.size())) {
    const Index samples = std::min(most_samples, bodies_.size());
    for (Index k = 0; k < samples; ++k) {
      const Index body = k * (bodies_.size() - 1) / (samples - 1);
      samples_.emplace_back(body, ExactPull(bodies_, law_, body));
    }
  }

  std::optional<Index> cell_count() const override { return bodies_.size() * (bodies_.size() - 1); }
  std::optional<double> other_answer(const Context& /*context*/) override { return samples_.size(); }

  Report run(const Context& on) override {
    return gravity(on, masses_.view(), rows_of(positions_), rows_of(results_), law_).report;
  }

  void run_plain() override {
    plain_gravity(bodies_, law_, results_.host());
    results_.hold();
  }

  double take_answer() override {
    results_.pull(context_);
    const auto right = std::ranges::count_if(samples_, [&](const auto& sample) {
      return sample.second.admits(results_.host().data() + 3 * sample.first, gravity_tolerance<T>);
    });
    std::ranges::fill(results_.host(), 0);
    results_.push(context_);
    return static_cast<double>(right);
  }

 private:
  MatrixView<T> rows_of(Placed<T>& values) const {
    return {values.view().data, bodies_.size(), 3, values.view().location};
  }

  Context context_;
  Gravity law_;
  Particles<T> bodies_;
  Placed<T> masses_, positions_, results_;
  std::vector<std::pair<Index, ExactPull>> samples_;
};

}  // namespace

std::unique_ptr<Workload> reduced_gravity(const Setup& setup) {
  return std::make_unique<Accelerations<float>>(setup, GravityForm::reduced);
}

std::unique_ptr<Workload> basic_gravity(const Setup& setup) {
  return std::make_unique<Accelerations<float>>(setup, GravityForm::basic);
}

std::unique_ptr<Workload> double_gravity(const Setup& setup) {
  return std::make_unique<Accelerations<double>>(setup, GravityForm::reduced);
}

}  // namespace yoke::bench
