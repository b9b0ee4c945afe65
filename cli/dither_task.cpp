#include "dither_task.hpp"

#include <algorithm>
#include <array>

#include "yoke/io/image.hpp"

namespace yoke::cli {
namespace {

// With only greys to choose from, a colour should count by its brightness, as it does for levels.
Matrix<Rgb> read_for(const std::vector<Rgb>& palette, const std::string& path) {
  if (!std::ranges::all_of(palette, &Rgb::is_grey)) return io::read_colour_image(path);
  const Matrix<std::uint8_t> grey = io::read_grey_image(path);
  Matrix<Rgb> colours(grey.rows(), grey.columns());
  std::ranges::transform(grey.elements(), colours.data(), [](std::uint8_t v) { return Rgb{v, v, v}; });
  return colours;
}

void greys_to_indices(Matrix<std::uint8_t>& pixels, int levels) {
  std::array<std::uint8_t, 256> index_of{};
  for (std::uint8_t index = 0; const std::uint8_t grey : grey_levels(levels)) index_of[grey] = index++;
  for (std::uint8_t& pixel : pixels.elements()) pixel = index_of[pixel];
}

}  // namespace

std::vector<Rgb> DitherTask::colours() const {
  if (!palette.empty()) return palette;
  std::vector<Rgb> greys;
  for (const std::uint8_t grey : grey_levels(levels)) greys.push_back({grey, grey, grey});
  return greys;
}

Dithered DitherTask::run(const Context& context, const DitherFiles& files) const {
  Matrix<std::uint8_t> pixels;
  const auto dithered = [&](const auto& image, const auto& levels_or_palette) {
    pixels = Matrix<std::uint8_t>(image.rows(), image.columns());
    return Dithered{
        image.columns(), image.rows(), {}, dither(context, image, pixels, levels_or_palette, options).report};
  };
  Dithered result = palette.empty() ? dithered(io::read_grey_image(files.input), levels)
                                    : dithered(read_for(palette, files.input), palette);
  if (is_bilevel()) {
    io::write_bilevel_image(files.output, pixels);
    const Index white = std::ranges::count(pixels.elements(), 255);
    result.counts = {result.width * result.height - white, white};
    return result;
  }
  if (palette.empty()) greys_to_indices(pixels, levels);
  const std::vector<Rgb> written = colours();
  io::write_indexed_image(files.output, pixels, written);
  result.counts.resize(written.size());
  for (const std::uint8_t index : pixels.elements()) ++result.counts[index];
  return result;
}

}  // namespace yoke::cli
