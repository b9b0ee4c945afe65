// Picks the format of a table of numbers, or of a grid that may also be an image, by its content.
#include "yoke/io/numbers.hpp"

#include "image_formats.hpp"
#include "number_formats.hpp"
#include "text.hpp"

namespace yoke::io {
namespace {

NumberTable parse_numbers(detail::Input& input, std::string_view expected) {
  if (detail::is_npy(input.bytes)) return detail::parse_npy(input);
  detail::decode_text(input, expected, detail::LegacyText::read_as_latin1);
  return detail::parse_text_table(input);
}

TypedTable parse_typed_numbers(detail::Input& input, std::string_view expected) {
  if (detail::is_npy(input.bytes)) return detail::parse_typed_npy(input);
  detail::decode_text(input, expected, detail::LegacyText::read_as_latin1);
  return std::visit([](auto table) -> TypedTable { return table; }, detail::parse_text_table(input, true));
}

constexpr std::string_view numbers_or_image = "a table of numbers or a PNG, JPEG or PNM image";

}  // namespace

NumberTable read_numbers(const std::string& path) {
  return detail::read_input(path,
                            [](detail::Input& input) { return parse_numbers(input, "a table of numbers"); });
}

Grid read_grid(const std::string& path) {
  return detail::read_input(path, [](detail::Input& input) -> Grid {
    if (detail::is_image(input.bytes)) return detail::parse_grey_image(input);
    return std::visit([](auto table) -> Grid { return table; }, parse_numbers(input, numbers_or_image));
  });
}

TypedTable read_typed_numbers(const std::string& path) {
  return detail::read_input(
      path, [](detail::Input& input) { return parse_typed_numbers(input, "a table of numbers"); });
}

std::variant<AnyImage, TypedTable> read_image_or_numbers(const std::string& path) {
  return detail::read_input(path, [](detail::Input& input) -> std::variant<AnyImage, TypedTable> {
    if (detail::is_image(input.bytes)) return detail::parse_image(input);
    return parse_typed_numbers(input, numbers_or_image);
  });
}

}  // namespace yoke::io
