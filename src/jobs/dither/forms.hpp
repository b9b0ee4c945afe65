// The ways to run an error diffusion. The recurrences are slow to compile, so each is compiled once.
#pragma once

#include "jobs/dither/levels.hpp"
#include "jobs/dither/small_palette.hpp"
#include "jobs/dither/weights.hpp"
#include "yoke/jobs/dither.hpp"

namespace yoke::detail::dithering {

template <class Quantiser>
using Input = MatrixView<const typename Quantiser::Pixel>;
using Output = MatrixView<std::uint8_t>;

/// Black and white, as Pillow rounds it.
Report floyd_steinberg(const Context& context, MatrixView<const std::uint8_t> grey, Output output);

/// Every row from left to right, on any device. It is compiled for each quantiser.
template <class Quantiser>
Report diffuse(const Context& context, const Weights& weights, const Quantiser& quantiser,
               Input<Quantiser> input, Output output);

}  // namespace yoke::detail::dithering
