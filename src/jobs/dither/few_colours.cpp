// The recurrence for a small palette.
#include "jobs/dither/diffusion.hpp"

namespace yoke::detail::dithering {

template Report diffuse(const Context&, const Weights&, const SmallPalette&, Input<SmallPalette>, Output);

}  // namespace yoke::detail::dithering
