// Palettes: lists of hex colours, GIMP's .gpl, and images of swatches.
#include "yoke/io/palette.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "image_formats.hpp"
#include "text.hpp"

namespace yoke::io {
namespace detail {
namespace {

using Palette = std::vector<Rgb>;

/// Takes the next word off `rest`. It is empty if there is none.
std::string_view take_word(std::string_view& rest, std::string_view separators) {
  rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(word.size());
  return word;
}

std::optional<unsigned> number_in(std::string_view digits, int base) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

void add(Palette& palette, unsigned red, unsigned green, unsigned blue) {
  if (palette.size() == most_palette_colours)
    throw Error(fmt::format("a palette may have at most {} colours", most_palette_colours));
  palette.push_back({std::uint8_t(red), std::uint8_t(green), std::uint8_t(blue)});
}

// The short form needs its #, or "255 128 100" would pass for three colours.
void add_hex(Palette& palette, std::string_view word) {
  const std::size_t prefix = word.starts_with('#') ? 1 : ascii_lower_case(word).starts_with("0x") ? 2 : 0;
  const std::string_view digits = word.substr(prefix);
  const std::optional<unsigned> value = number_in(digits, 16);
  if (value && digits.size() == 6) return add(palette, *value >> 16, *value >> 8 & 255, *value & 255);
  if (value && digits.size() == 3 && prefix == 1)
    return add(palette, 17 * (*value >> 8), 17 * (*value >> 4 & 15), 17 * (*value & 15));
  throw Error(excerpt(word) + " is not a hex colour: write RRGGBB, #RRGGBB or #RGB");
}

// Every word must be a colour, so that a mistyped one is never taken for a name or a comment.
void add_hex_line(Palette& palette, std::string_view line) {
  if (line.starts_with(';')) return;
  for (;;) {
    const std::string_view word = trim(take_word(line, " \t\r\n,;\"'"));
    if (word == "#" || word.starts_with("##") || word.starts_with("//")) return;
    if (!word.empty()) add_hex(palette, word);
    if (line.empty()) return;
  }
}

void add_gimp_line(Palette& palette, std::string_view line) {
  for (const std::string_view other : {"#", "Name:", "Columns:", "Channels:"}) {
    if (line.starts_with(other)) return;
  }
  auto channel = [line, rest = line]() mutable {
    const std::optional<unsigned> value = number_in(take_word(rest, " \t"), 10);
    if (value && *value <= 255) return *value;
    throw Error(excerpt(line) + " does not start with three numbers from 0 to 255");
  };
  const unsigned red = channel();
  const unsigned green = channel();
  add(palette, red, green, channel());
}

Palette colours_of_image(const Input& input) {
  const Matrix<Rgb> image = parse_colour_image(input);
  Palette palette;
  for (const Rgb colour : image.elements()) {
    if (std::ranges::find(palette, colour) != palette.end()) continue;
    if (palette.size() == most_palette_colours)
      input.fail(fmt::format("has more than the {} colours that a palette may have", most_palette_colours));
    palette.push_back(colour);
  }
  return palette;
}

Palette parse_palette_file(Input& input) {
  if (is_image(input.bytes)) return colours_of_image(input);
  decode_text(input, "a GIMP palette, a list of hex colours or an image", LegacyText::read_as_latin1);
  Lines lines(input.bytes);
  const bool is_gimp = ascii_lower_case(trim(lines.text())) == "gimp palette";
  if (is_gimp) lines.advance();
  Palette palette;
  for (; !lines.done(); lines.advance()) {
    try {
      (is_gimp ? add_gimp_line : add_hex_line)(palette, trim(lines.text()));
    } catch (const Error& error) {
      input.fail(lines.number(), error.what());
    }
  }
  if (palette.empty()) input.fail("has no colours");
  return palette;
}

}  // namespace
}  // namespace detail

std::vector<Rgb> read_palette(const std::string& path) {
  return detail::read_input(path, detail::parse_palette_file);
}

std::vector<Rgb> parse_palette(std::string_view list) {
  std::vector<Rgb> palette;
  for (detail::Lines lines(list); !lines.done(); lines.advance()) detail::add_hex_line(palette, lines.text());
  if (palette.empty()) throw Error("the list has no colours");
  return palette;
}

}  // namespace yoke::io
