// Result: an image in a few greys or colours, whose local means follow the original's.
// Method: error diffusion by any kernel, gathered from the twelve pixels that can reach a pixel instead of
// scattered from it. The weights and the quantiser are data, so that few recurrences need compiling.
#pragma once

#include "jobs/dither/forms.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::detail::dithering {

template <class Quantiser, class Taps = std::make_index_sequence<taps>>
struct Diffusion;

template <class Quantiser, std::size_t... Tap>
struct Diffusion<Quantiser, std::index_sequence<Tap...>> {
  using Residue = typename Quantiser::Residue;
  using Cell = Dot<Residue>;
  using Reads = yoke::Reads<offset(-rows_of_tap(Tap), -columns_of_tap(Tap))...>;

  Weights weights;
  Quantiser quantiser;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return {}; }
  YOKE_HD Residue south(const Cell& cell) const { return cell.error; }
  YOKE_HD Cell operator()(const auto& at, typename Quantiser::Pixel pixel) const {
    const std::array<Residue, taps> errors{
        error_of(neighbour<-rows_of_tap(Tap), -columns_of_tap(Tap)>(at))...};
    return quantiser(pixel, weights.carried(errors));
  }

  YOKE_HD static Residue error_of(const Cell& in_the_row) { return in_the_row.error; }
  YOKE_HD static Residue error_of(Residue above) { return above; }
};

struct OutputOfDot {
  template <class Residue>
  YOKE_HD std::uint8_t operator()(const Dot<Residue>& dot) const {
    return static_cast<std::uint8_t>(dot.output);
  }
};

template <class Quantiser>
Report diffuse(const Context& context, const Weights& weights, const Quantiser& quantiser,
               Input<Quantiser> input, Output output) {
  return solve(context, Diffusion<Quantiser>{weights, quantiser}, cells(input),
               keep_cells(output, OutputOfDot{}))
      .report;
}

}  // namespace yoke::detail::dithering
