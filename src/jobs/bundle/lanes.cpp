// The product on the CPU, which is most of its work. A run has one camera, so its observations fill the lanes
// of vectors. The arithmetic and its order are those of PushPoints and PushCamera.
#include "jobs/arrays/vectors.hpp"
#include "jobs/bundle/passes.hpp"

namespace yoke::detail::bundling {
namespace {

constexpr int lanes = longest_camera_run;

struct TripleLanes {
  Triple operator[](int k) const { return {x[k], y[k], z[k]}; }
  void set(int k, Triple value) {
    x[k] = value.x;
    y[k] = value.y;
    z[k] = value.z;
  }

  alignas(64) double x[lanes], y[lanes], z[lanes];
};

// Lanes beyond a run's end keep older values, and their results are not used.
template <bool HasLoss>
class RunLanes {
 public:
  explicit RunLanes(const Tables& t) : t_(t) {}

  // Leaves J_p' J_c x in `forces`, by observation.
  void push_points(Index run, Triple* forces, Index first_observation) {
    load(run);
    for (int k = 0; k < lanes; ++k) {
      const Sight seen = sight(k);
      pulls_.set(k, seen.onto_point(seen.by_camera(step_.at)));
    }
    for (int k = 0; k < count_; ++k) forces[terms_[k].first - first_observation] = pulls_[k];
  }

  Nine push_camera(Index run) {
    load(run);
    for (int k = 0; k < count_; ++k) pulls_.set(k, t_.pulled[terms_[k].second].pull);
    for (int k = 0; k < lanes; ++k) {
      const Sight seen = sight(k);
      const Nine force = seen.onto_camera(seen.by_camera(step_.at) - seen.by_point(pulls_[k]));
      YOKE_UNROLL_NINE
      for (int i = 0; i < camera_size; ++i) forces_[i][k] = force.at[i];
    }
    Nine sum{};
    for (int k = 0; k < count_; ++k) {
      YOKE_UNROLL_NINE
      for (int i = 0; i < camera_size; ++i) sum.at[i] += forces_[i][k];
    }
    return sum;
  }

 private:
  void load(Index run) {
    terms_ = t_.by_camera.terms + t_.by_camera.starts[run];
    count_ = t_.by_camera.starts[run + 1] - t_.by_camera.starts[run];
    pose_ = t_.poses[t_.camera_of[terms_->first]];
    std::memcpy(&step_, step_for(t_, terms_->first), sizeof step_);
    for (int k = 0; k < count_; ++k) {
      points_.set(k, t_.pulled[terms_[k].second].point);
      if constexpr (HasLoss) pixels_.set(k, {t_.pixels[terms_[k].first].x, t_.pixels[terms_[k].first].y, 0});
    }
  }

  Sight sight(int k) const { return {pose_, points_[k], {pixels_.x[k], pixels_.y[k]}, t_.model, HasLoss}; }

  const Tables t_;
  const Term* terms_ = nullptr;
  int count_ = 0;
  Pose pose_{};
  Nine step_{};
  TripleLanes points_{}, pixels_{}, pulls_{};
  alignas(64) double forces_[camera_size][lanes]{};
};

template <bool HasLoss>
void multiply(const Tables& t, const Span& span, Triple* forces) {
  const Index first = t.point_starts[span.points.first];
  RunLanes<HasLoss> work(t);
  for (Index run = span.camera_runs.first; run < span.camera_runs.end; ++run)
    work.push_points(run, forces, first);
  for (Index k = span.points.first; k < span.points.end; ++k)
    PullPoint::run(t, k, forces + (t.point_starts[k] - first));
  for (Index run = span.camera_runs.first; run < span.camera_runs.end; ++run)
    reinterpret_cast<Nine*>(t.by_camera.sums)[run] = work.push_camera(run);
}

}  // namespace

void multiply_in_lanes(Isa isa, const Tables& tables, const Span& span) {
  const auto forces = std::make_unique_for_overwrite<Triple[]>(static_cast<std::size_t>(
      tables.point_starts[span.points.end] - tables.point_starts[span.points.first]));
  with_isa(isa, [&](auto /*set*/) {
    tables.model.huber > 0 ? multiply<true>(tables, span, forces.get())
                           : multiply<false>(tables, span, forces.get());
  });
}

}  // namespace yoke::detail::bundling
