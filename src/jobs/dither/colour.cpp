// The recurrence for any palette.
#include "jobs/dither/diffusion.hpp"

namespace yoke::detail::dithering {

template Report diffuse(const Context&, const Weights&, const Palette&, Input<Palette>, Output);

}  // namespace yoke::detail::dithering
