// Picks the format of an image of samples by its extension.
#include <fmt/core.h>

#include "image_formats.hpp"
#include "text.hpp"
#include "yoke/io/npy_writer.hpp"

namespace yoke::io {
namespace {

enum class Format { npy, png, pnm, ppm };

Format format_for(const std::string& path, int channels, bool has_floats) {
  if (channels < 1 || channels > 4)
    throw FileError(path, fmt::format("an image cannot have {} channels", channels));
  const std::string name = detail::ascii_lower_case(path);
  if (name.ends_with(".npy")) return Format::npy;
  const bool is_png = name.ends_with(".png"), is_pgm = name.ends_with(".pgm"),
             is_ppm = name.ends_with(".ppm");
  if (!is_png && !is_pgm && !is_ppm && !name.ends_with(".pnm") && name != "-")
    throw FileError(path, "the name of an output image must end in .png, .pgm, .ppm, .pnm or .npy");
  if (has_floats) throw FileError(path, "only a .npy file can hold an image of floats");
  if (is_png) return Format::png;
  if (channels % 2 == 0) throw FileError(path, "a PNM image cannot hold alpha; use .png");
  if (is_pgm && channels == 3) throw FileError(path, "a PGM image cannot hold colours; use .png or .ppm");
  return is_ppm ? Format::ppm : Format::pnm;
}

template <class T>
void write_npy(const std::string& path, ImageView<const T> image) {
  std::vector shape{image.height(), image.width()};
  if (image.channels > 1) shape.push_back(image.channels);
  NpyWriter<T> writer(path, shape);
  for (Index y = 0; y < image.height(); ++y)
    writer.write({&image(y, 0), static_cast<std::size_t>(image.width() * image.channels)});
  writer.commit();
}

}  // namespace

template <class T>
void write_image(const std::string& path, ImageView<const T> image) {
  const Format format = format_for(path, image.channels, std::is_floating_point_v<T>);
  detail::check_pixels(path, image.samples.location, image.height(), image.width());
  if (format == Format::npy) return write_npy(path, image);
  if constexpr (std::is_integral_v<T>) {
    const int copies = format == Format::ppm ? 3 / image.channels : 1;
    const auto make_row = [&](Index y, std::string& bytes) {
      const Index samples = image.width() * image.channels;
      bytes.resize(static_cast<std::size_t>(samples * copies) * sizeof(T));
      char* out = bytes.data();
      for (const T sample : std::span(&image(y, 0), static_cast<std::size_t>(samples))) {
        for (int copy = 0; copy < copies; ++copy) {
          if (sizeof(T) == 2) *out++ = static_cast<char>(sample >> 8);
          *out++ = static_cast<char>(sample);
        }
      }
    };
    OutputFile file(path);
    (format == Format::png ? detail::write_sampled_png : detail::write_sampled_pnm)(
        file, {image.height(), image.width(), image.channels * copies, 8 * sizeof(T), make_row});
    file.commit();
  }
}

template void write_image(const std::string&, ImageView<const std::uint8_t>);
template void write_image(const std::string&, ImageView<const std::uint16_t>);
template void write_image(const std::string&, ImageView<const float>);

void check_image_output(const std::string& path, int channels, bool has_floats) {
  format_for(path, channels, has_floats);
}

}  // namespace yoke::io
