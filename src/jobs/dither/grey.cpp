// The recurrences for levels of grey.
#include "jobs/dither/diffusion.hpp"

namespace yoke::detail::dithering {

template Report diffuse(const Context&, const Weights&, const EvenLevels&, Input<EvenLevels>, Output);
template Report diffuse(const Context&, const Weights&, const LinearLevels&, Input<LinearLevels>, Output);

}  // namespace yoke::detail::dithering
