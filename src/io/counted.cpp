// The counted format: a line with n, and two lines of which the first n letters are read.
#include "yoke/io/counted.hpp"

#include <fmt/core.h>

#include "numeral.hpp"
#include "text.hpp"

namespace yoke::io {
namespace detail {
namespace {

std::vector<std::uint8_t> parse_letters(const Input& input, const Lines& lines, Index count) {
  std::vector<std::uint8_t> letters;
  std::string_view rest = lines.text();
  for (; std::ssize(letters) < count; rest.remove_prefix(1)) {
    rest = trim(rest);
    if (rest.empty()) {
      input.fail(lines.number(),
                 fmt::format("the sequence needs {} letters on one line, and has {}", count, letters.size()));
    }
    const char letter = ascii_upper_case(rest[0]);
    if (letter < 'A' || letter > 'Z') {
      input.fail(lines.number(), fmt::format("position {} of the sequence is not a letter from A to Z: {}",
                                             letters.size() + 1, excerpt(rest)));
    }
    letters.push_back(static_cast<std::uint8_t>(letter));
  }
  return letters;
}

CountedPair parse_counted(Input& input) {
  decode_text(input, "a count and two sequences", LegacyText::refuse);
  Lines lines(input.bytes);
  if (lines.done()) input.fail("is empty but for white space");
  const Numeral count = parse_numeral(trim(lines.text()), '.');
  const Index count_line = lines.number();
  if (count.kind != Numeral::Kind::integer || count.integer < 0) {
    input.fail(count_line,
               "the first line must be the number of letters to read, not " + excerpt(lines.text()));
  }

  CountedPair pair;
  for (auto* letters : {&pair.a, &pair.b}) {
    lines.advance();
    if (lines.done() && count.integer > 0) {
      input.fail(count_line, fmt::format("two sequences must follow the count, and there is {}",
                                         letters == &pair.a ? "none" : "only one"));
    }
    *letters = parse_letters(input, lines, count.integer);
  }
  // Were it ignored, the second line of a wrapped sequence might pass for the second sequence.
  lines.advance();
  if (!lines.done())
    input.fail(lines.number(), "there is more after the two sequences, which take one line each");
  return pair;
}

}  // namespace
}  // namespace detail

CountedPair read_counted(const std::string& path) { return detail::read_input(path, detail::parse_counted); }

}  // namespace yoke::io
