// Layered tissue, and where the light that enters it goes. docs/photons.md is the guide.
// Lengths are in any one unit, which in MCML's files is the centimetre.
#pragma once

#include <vector>

#include "yoke/core/matrix.hpp"

namespace yoke {

/// Infinitely wide. One that neither absorbs nor scatters is clear, as glass is.
struct TissueLayer {
  double refractive_index = 1;
  double absorption = 0;  ///< The coefficient mu_a, per unit of length.
  double scattering = 0;  ///< mu_s, likewise.
  double anisotropy = 0;  ///< g, the mean cosine of a deflection: from -1 to 1.
  double thickness = 1;   ///< It may be infinite.
};

struct Tissue {
  std::vector<TissueLayer> layers;  ///< From the top.
  double index_above = 1;
  double index_below = 1;
};

/// Bins of depth, of the distance from the beam, and of the angle to the normal at which light leaves. The
/// last depth and the last radius also collect all that lies beyond them.
struct PhotonGrid {
  double depth_step = 1;
  double radius_step = 1;
  Index depths = 1;
  Index radii = 1;
  Index angles = 1;  ///< They divide a right angle.
};

/// A part of the launched weight.
struct PhotonFraction {
  double value = 0;
  double error = 0;  ///< The standard error. One photon has none, and gives NaN.
};

/// The light that leaves by one face.
struct EscapedLight : PhotonFraction {
  std::vector<double> by_radius{};       ///< Per unit of area.
  std::vector<double> by_angle{};        ///< Per steradian.
  Matrix<double> by_radius_and_angle{};  ///< Per steradian, and per unit of area across the ray.
};

struct AbsorbedLight : PhotonFraction {
  std::vector<double> by_layer{};
  std::vector<double> by_depth{};        ///< Per unit of length.
  Matrix<double> by_radius_and_depth{};  ///< Per unit of volume.
};

/// For a beam of weight 1, so that the five parts add up to 1.
struct PhotonTallies {
  Index photons = 0;
  double specular = 0;
  EscapedLight diffuse;  ///< Reflected, without the specular part.
  AbsorbedLight absorbed;
  EscapedLight transmitted;  ///< With what was never scattered.
  double unfinished = 0;     ///< Still carried by photons that were given up at their last step.
};

}  // namespace yoke
