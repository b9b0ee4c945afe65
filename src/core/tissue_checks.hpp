// The limits of tissues and their grids, for the job and for the reader. Each throws Error with a bare cause.
#pragma once

#include <fmt/core.h>

#include "yoke/core/tissue.hpp"

namespace yoke::detail::tissue {

inline constexpr Index most_layers = 100'000;
inline constexpr Index most_photons = Index{1} << 53;
inline constexpr Index most_bins = Index{1} << 24;

inline void check_range(const char* what, double value, double least, double most) {
  const bool is_within = value >= least && value <= most;
  if (!is_within)
    throw Error(fmt::format("{} is {}, and must be from {:g} to {:g}", what, value, least, most));
}

inline void check_count(const char* what, Index count, Index most) {
  if (count < 1 || count > most)
    throw Error(fmt::format("{} is {}, and must be from 1 to {}", what, count, most));
}

inline void check_index(double index) { check_range("the refractive index", index, 0.01, 100); }

inline void check_layer(const TissueLayer& layer) {
  check_index(layer.refractive_index);
  check_range("the absorption coefficient", layer.absorption, 0, 1e15);
  check_range("the scattering coefficient", layer.scattering, 0, 1e15);
  check_range("the anisotropy", layer.anisotropy, -1, 1);
  check_range("the thickness", layer.thickness, 0, std::numeric_limits<double>::infinity());
  if (layer.absorption + layer.scattering == 0 && layer.thickness >= 1e20)
    throw Error("a clear layer has a far side, so it cannot be infinite: make it the medium above or below");
}

inline void check_steps(const PhotonGrid& grid) {
  check_range("the depth step", grid.depth_step, 1e-15, 1e15);
  check_range("the radius step", grid.radius_step, 1e-15, 1e15);
}

inline void check_bins(const PhotonGrid& grid) {
  check_count("the number of depths", grid.depths, most_bins);
  check_count("the number of radii", grid.radii, most_bins);
  check_count("the number of angles", grid.angles, most_bins);
  check_count("the number of bins, radii x (depths + 2 x angles),",
              grid.radii * (grid.depths + 2 * grid.angles), most_bins);
}

}  // namespace yoke::detail::tissue
