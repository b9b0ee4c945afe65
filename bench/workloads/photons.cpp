#include "workloads/photons.hpp"

#include <numeric>

#include "workloads/plain_photons.hpp"
#include "yoke/core/math.hpp"
#include "yoke/jobs/photons.hpp"

namespace yoke::bench {
namespace {

constexpr Index cells_for_a_photon = 100;

class Photons final : public Workload {
 public:
  explicit Photons(const Setup& setup)
      : options_{detail::divide_up(setup.rows * setup.columns, cells_for_a_photon), 1, skin_grid},
        reference_(transport_photons(setup.context.on(Device::cpu), tissue_, options_)) {}

  Index most_plain_cells() const override { return Index{1} << 26; }
  std::optional<double> other_answer(const Context& /*context*/) override { return digest(reference_); }

  Report run(const Context& on) override {
    result_ = transport_photons(on, tissue_, options_);
    return result_.report;
  }

  void run_plain() override { plain_.emplace(tissue_, options_.grid).follow(options_.photons); }

  // The plain loop draws other numbers. If it agrees with the CPU within their noise, every device has to
  // give the CPU's tallies to the bit.
  double take_answer() override {
    if (!plain_) return digest(std::exchange(result_, {}));
    const auto photons = static_cast<double>(options_.photons);
    const auto agrees = [&](const std::vector<double>& sums, const PhotonFraction& part) {
      return std::abs(std::reduce(sums.begin(), sums.end()) / photons - part.value) < 3 / std::sqrt(photons);
    };
    if (!agrees(plain_->diffuse, reference_.diffuse) || !agrees(plain_->absorbed, reference_.absorbed) ||
        !agrees(plain_->transmitted, reference_.transmitted))
      throw Error("photons: the CPU and the plain loop differ by more than their noise");
    plain_.reset();
    return digest(reference_);
  }

 private:
  static double digest(const PhotonTallies& tallies) {
    std::vector<double> all = tallies.absorbed.by_layer;
    for (const auto* table : {&tallies.absorbed.by_radius_and_depth, &tallies.diffuse.by_radius_and_angle,
                              &tallies.transmitted.by_radius_and_angle})
      all.insert(all.end(), table->elements().begin(), table->elements().end());
    return checksum(all);
  }

  Tissue tissue_ = skin();
  PhotonOptions options_;
  PhotonResult reference_, result_;
  std::optional<PlainPhotons> plain_;
};

}  // namespace

Tissue skin() {
  return {{{1.40, 3, 220, 0.85, 0.01}, {1.39, 0.8, 150, 0.82, 0.09}, {1.44, 0.4, 90, 0.75, 0.15}}, 1, 1.37};
}

std::unique_ptr<Workload> skin_photons(const Setup& setup) { return std::make_unique<Photons>(setup); }

}  // namespace yoke::bench
