// Brings text as editors and spreadsheets save it to one form, UTF-8 with "\n", and walks its lines.
#include "text.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>

namespace yoke::io::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f'; }

struct Survey {
  /// A control character that text does not hold. Escape is allowed, for captured terminal output.
  bool has_binary;
  bool has_return, is_ascii;
};

// Without branches, so that it is vectorised.
Survey survey(std::string_view text) {
  unsigned char binary = 0, returns = 0, bits = 0;
  for (const char byte : text) {
    const auto c = static_cast<unsigned char>(byte);
    const bool is_layout = static_cast<unsigned char>(c - '\t') <= '\r' - '\t';
    binary |= static_cast<unsigned char>((c < ' ') & !is_layout & (c != '\x1B'));
    returns |= static_cast<unsigned char>(c == '\r');
    bits |= c;
  }
  return {binary != 0, returns != 0, bits < 0x80};
}

// Where the first byte is that is not UTF-8, or npos. Blocks of ASCII are skipped.
std::size_t find_invalid(std::string_view text) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = std::min(start + 4096, text.size());
    while (end < text.size() && is_continuation(text[end])) ++end;
    const std::string_view block = text.substr(start, end - start);
    if (survey(block).is_ascii) continue;
    const auto invalid = utf8::find_invalid(block.begin(), block.end());
    if (invalid != block.end()) return start + static_cast<std::size_t>(invalid - block.begin());
  }
  return std::string_view::npos;
}

struct WideEncoding {
  std::size_t unit_size;
  bool big_endian;
};

std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return WideEncoding{4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return WideEncoding{4, true};
  if (bytes.starts_with("\xFF\xFE")) return WideEncoding{2, false};
  if (bytes.starts_with("\xFE\xFF")) return WideEncoding{2, true};

  // Without a mark, UTF-16 shows in its ASCII characters: most high bytes are zero, and no low byte is.
  const std::string_view sample = bytes.substr(0, 4096);
  std::size_t zeros[2] = {};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == '\0';
  if (bytes.size() % 2 != 0 || std::min(zeros[0], zeros[1]) > 0) return std::nullopt;
  if (4 * std::max(zeros[0], zeros[1]) <= sample.size()) return std::nullopt;
  return WideEncoding{2, zeros[0] > 0};
}

std::string from_wide(const Input& input, WideEncoding encoding) {
  const auto [unit_size, big_endian] = encoding;
  if (input.bytes.size() % unit_size != 0) {
    input.fail(fmt::format("the UTF-{} text is cut off inside a character", 8 * unit_size));
  }
  std::u32string units(input.bytes.size() / unit_size, 0);
  for (std::size_t i = 0; i < input.bytes.size(); ++i) {
    const std::size_t place = big_endian ? unit_size - 1 - i % unit_size : i % unit_size;
    units[i / unit_size] |= char32_t{static_cast<unsigned char>(input.bytes[i])} << (8 * place);
  }
  std::string text;
  try {
    if (unit_size == 2) {
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } else {
      utf8::utf32to8(units.begin(), units.end(), std::back_inserter(text));
    }
  } catch (const utf8::exception&) {
    input.fail(1 + std::ranges::count(text, '\n'), fmt::format("is not valid UTF-{}", 8 * unit_size));
  }
  return text;
}

std::string from_latin1(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) utf8::append(static_cast<unsigned char>(c), std::back_inserter(text));
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\r', start), text.size());
    std::memmove(&text[kept], &text[start], end - start);
    kept += end - start;
    start = end + 1;
    if (end < text.size() && text[start] != '\n') text[kept++] = '\n';
  }
  text.resize(kept);
}

}  // namespace

void decode_text(Input& input, std::string_view expected, LegacyText legacy) {
  std::string& text = input.bytes;
  const std::string_view format = binary_format_name(text);
  if (const auto encoding = wide_encoding(text)) text = from_wide(input, *encoding);
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end-of-file mark
  const Survey found = survey(text);
  if (found.has_binary) {
    input.fail(fmt::format("is {}, not {}", format.empty() ? "a binary file" : format, expected));
  }
  if (found.has_return) unify_line_ends(text);

  const std::size_t invalid = found.is_ascii ? std::string::npos : find_invalid(text);
  if (invalid == std::string::npos) return;
  if (legacy == LegacyText::refuse) {
    input.fail(1 + std::count(text.data(), &text[invalid], '\n'),
               fmt::format("byte 0x{:02X} is not valid UTF-8; save the file as UTF-8",
                           static_cast<unsigned char>(text[invalid])));
  }
  text = from_latin1(std::string_view(text).substr(text.starts_with(utf8_mark) ? utf8_mark.size() : 0));
}

void append_code_points(std::string_view text, std::u32string& letters) {
  utf8::unchecked::utf8to32(text.begin(), text.end(), std::back_inserter(letters));
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
  }
  return trim_end(text);
}

std::string ascii_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  const std::string_view start = text.substr(0, longest);
  std::string shown(start.begin(), utf8::find_invalid(start.begin(), start.end()));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

void Lines::advance() {
  line_ = {};
  while (line_.empty() && !rest_.empty()) {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    // A byte-order mark can open any line of files that were joined.
    while (line_.starts_with(utf8_mark)) line_.remove_prefix(utf8_mark.size());
    line_ = trim_end(line_);
    ++number_;
  }
}

}  // namespace yoke::io::detail
