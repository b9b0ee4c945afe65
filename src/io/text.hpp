// What all text formats share: encodings, lines and white space.
#pragma once

#include <string>
#include <string_view>

#include "input.hpp"

namespace yoke::io::detail {

/// What to do with 8-bit text that is not UTF-8.
enum class LegacyText {
  refuse,
  /// For formats in which only titles can be affected, so that the true code page does not matter.
  read_as_latin1,
};

/// Rewrites the bytes as valid UTF-8 whose lines end in "\n". Refuses a binary file, saying that it is
/// not `expected` (such as "a table of numbers").
void decode_text(Input& input, std::string_view expected, LegacyText legacy);

/// Adds the code points of valid UTF-8 to `letters`.
void append_code_points(std::string_view text, std::u32string& letters);

/// White space is the space, the tab, the form feed and the no-break space.
std::string_view trim_end(std::string_view text);
std::string_view trim(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// Whether a byte of UTF-8 is not the first of its code point.
constexpr bool is_continuation(char c) { return (c & 0xC0) == 0x80; }
template <class Letter>
constexpr Letter ascii_upper_case(Letter c) {
  return c >= 'a' && c <= 'z' ? static_cast<Letter>(c - 'a' + 'A') : c;
}
std::string ascii_lower_case(std::string_view text);

/// A piece of the file, in quotes and shortened to fit a message.
std::string excerpt(std::string_view text);

/// A cursor over the lines of decoded text that are not blank. Copy it to look ahead.
class Lines {
 public:
  /// Starts on the first such line.
  explicit Lines(std::string_view text) : rest_(text) { advance(); }

  bool done() const { return line_.empty(); }
  /// Without white space at its end. Empty once done().
  std::string_view text() const { return line_; }
  /// Counts from 1, blank lines included.
  Index number() const { return number_; }
  void advance();

 private:
  std::string_view rest_;
  std::string_view line_;
  Index number_ = 0;
};

}  // namespace yoke::io::detail
