// Checks the arguments of dither, and picks the quantiser and the way to run it.
#include "yoke/jobs/dither.hpp"

#include "jobs/dither/serpentine.hpp"

namespace yoke {
namespace {

using namespace detail::dithering;

void check_levels(int levels) {
  if (levels < 2 || levels > 256)
    throw Error("dither: there may be 2 to 256 levels, not " + std::to_string(levels));
}

template <class Pixel>
void check_images(MatrixView<const Pixel> input, Output output) {
  const auto size = [](auto image) {
    return std::to_string(image.columns) + " x " + std::to_string(image.rows);
  };
  if (input.rows != output.rows || input.columns != output.columns)
    throw Error("dither: the image is " + size(input) + " pixels, but the output is " + size(output));
  // `solve` makes the same checks, but a serpentine scan does not get there.
  const auto is_sound = [](auto image) {
    if (image.rows < 0 || image.columns < 0) return false;
    return image.rows == 0 || image.columns == 0 || (image.data != nullptr && image.stride >= image.columns);
  };
  if (!is_sound(input) || !is_sound(output))
    throw Error("dither: an image has a negative size, a null pointer, or a stride below its width");
}

template <class Quantiser>
DitherResult run(const Context& context, const DitherOptions& options, const Quantiser& quantiser,
                 Input<Quantiser> input, Output output) {
  const auto form = options.serpentine ? serpentine<Quantiser> : diffuse<Quantiser>;
  return {form(context, Weights(options.kernel), quantiser, input, output)};
}

}  // namespace

DitherResult dither(const Context& context, MatrixView<const std::uint8_t> grey,
                    MatrixView<std::uint8_t> output, int levels, const DitherOptions& options) {
  check_images(grey, output);
  check_levels(levels);
  if (options.linear_light) return run(context, options, LinearLevels(levels), grey, output);
  if (levels == 2 && options.kernel == DitherKernel::floyd_steinberg && !options.serpentine)
    return {floyd_steinberg(context, grey, output)};
  return run(context, options, EvenLevels(levels), grey, output);
}

DitherResult dither(const Context& context, MatrixView<const Rgb> colours, MatrixView<std::uint8_t> indices,
                    std::span<const Rgb> palette, const DitherOptions& options) {
  check_images(colours, indices);
  if (palette.empty() || palette.size() > most_palette_colours)
    throw Error("dither: a palette has 1 to 256 colours, not " + std::to_string(palette.size()));
  if (palette.size() <= SmallPalette::most_colours && !options.serpentine) {
    return {diffuse(context, Weights(options.kernel), SmallPalette(palette, options.linear_light), colours,
                    indices)};
  }
  return run(context, options, Palette(palette, options.linear_light), colours, indices);
}

std::vector<std::uint8_t> grey_levels(int levels) {
  check_levels(levels);
  const GreyScale scale(levels);
  std::vector<std::uint8_t> greys(static_cast<std::size_t>(levels));
  for (int level = 0; std::uint8_t& grey : greys) grey = static_cast<std::uint8_t>(scale.grey(level++));
  return greys;
}

}  // namespace yoke
