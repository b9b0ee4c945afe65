// The caller's bodies: their checks, and the units that the kernels work in.
#pragma once

#include <string>

#include "jobs/nbody/leapfrog.hpp"
#include "yoke/jobs/nbody.hpp"

namespace yoke::detail::gravitation {

/// They are powers of two, so that scaling rounds nothing, and the choice changes no result.
template <class T>
class Units {
 public:
  /// Throws Error for values that cannot be used. The velocities may be missing if the time step is 0.
  Units(const char* job, const Particles<T>& bodies, const Gravity& law, double time_step);

  /// A field with no memory yet.
  Field<T> field() const { return field_; }
  void pack(const Particles<T>& bodies, const Field<T>& field) const;
  void unpack(const Field<T>& field, Particles<T>& bodies) const;

  /// With the factors, and nothing else.
  Move move() const;
  /// These take totals on the host. An energy that is out of range is NaN.
  std::vector<T> accelerations(const Totals& totals) const;
  NbodyEnergy energy(const Particles<T>& bodies, const Totals& potentials) const;

  /// For a fault at step 0, it looks among the bodies for the other one.
  [[noreturn]] void refuse(Fault fault, const Particles<T>& bodies) const;

 private:
  [[noreturn]] void refuse_range(const std::string& what) const;

  const char* job_;
  Gravity law_;
  double time_step_;
  long double length_ = 1, mass_ = 1;
  Field<T> field_;
};

}  // namespace yoke::detail::gravitation
