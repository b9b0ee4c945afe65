// Picks an input image's format by its content.
#include "yoke/io/image.hpp"

#include <fmt/core.h>

#include "image_formats.hpp"
#include "number_formats.hpp"

namespace yoke::io {
namespace detail {
namespace {

DecodedImage decode_image(const Input& input) {
  if (is_png(input.bytes)) return decode_png(input);
  if (is_jpeg(input.bytes)) return decode_jpeg(input);
  if (is_pnm(input.bytes)) return decode_pnm(input);
  const std::string_view format = binary_format_name(input.bytes);
  input.fail(fmt::format("is {}{}not a PNG, JPEG or PNM image", format, format.empty() ? "" : ", "));
}

DecodedImage upright_image(const Input& input) {
  DecodedImage image = decode_image(input);
  turn_upright(image);
  return image;
}

}  // namespace

bool is_image(std::string_view bytes) { return is_png(bytes) || is_jpeg(bytes) || is_pnm(bytes); }

Matrix<std::uint8_t> parse_grey_image(const Input& input) { return to_grey(upright_image(input)); }

Matrix<Rgb> parse_colour_image(const Input& input) { return to_colour(upright_image(input)); }

AnyImage parse_image(const Input& input) {
  if (is_npy(input.bytes)) return parse_npy_image(input);
  DecodedImage image = upright_image(input);
  return std::visit([&](auto& samples) -> AnyImage { return Image(std::move(samples), image.channels); },
                    image.samples);
}

}  // namespace detail

AnyImage read_image(const std::string& path) { return detail::read_input(path, detail::parse_image); }

Matrix<std::uint8_t> read_grey_image(const std::string& path) {
  return detail::read_input(path, detail::parse_grey_image);
}

Matrix<Rgb> read_colour_image(const std::string& path) {
  return detail::read_input(path, detail::parse_colour_image);
}

}  // namespace yoke::io
