// FASTQ: records of a `@name` line, residues, a `+` line, and one quality character for each residue.
//
// Residues and qualities may both be wrapped, and a line of qualities may start with `@` or `+`, so only
// their count tells where a record ends.
#include <fmt/core.h>

#include "sequence_formats.hpp"

namespace yoke::io::detail {
namespace {

bool starts_with(const Lines& lines, char marker) { return trim(lines.text()).starts_with(marker); }

void parse_record(const Input& input, Lines& lines, Records& records) {
  const Index first_line = lines.number();
  if (!starts_with(lines, '@')) {
    input.fail(first_line, "a FASTQ record must start with '@', not " + excerpt(lines.text()));
  }
  records.open_at_header(lines);

  std::size_t length = 0;
  for (lines.advance(); !starts_with(lines, '+'); lines.advance()) {
    if (lines.done() || starts_with(lines, '@')) {
      input.fail(first_line,
                 fmt::format("FASTQ record {} is cut off: it has no '+' line", excerpt(records.name())));
    }
    length += records.add_residues(lines.text());
  }

  const Index plus_line = lines.number();
  std::size_t qualities = 0;
  for (lines.advance(); qualities < length && !lines.done(); lines.advance()) {
    const std::string_view more = trim(lines.text());
    if (qualities + more.size() > length && starts_with(lines, '@')) break;  // most likely the next header
    qualities += more.size();
    records.add_qualities(more);
  }
  if (qualities != length) {
    input.fail(plus_line,
               fmt::format("FASTQ record {} {} {} letters but {} qualities", excerpt(records.name()),
                           qualities < length ? "is cut off: it has" : "has", length, qualities));
  }
}

}  // namespace

bool is_fastq(std::string_view text) {
  Lines lines(text);
  if (!starts_with(lines, '@')) return false;
  // A list of strings such as user names goes on with another `@`, which residues never do.
  lines.advance();
  return !starts_with(lines, '@');
}

void parse_fastq(const Input& input, Records& records) {
  for (Lines lines(input.bytes); !lines.done();) parse_record(input, lines, records);
}

}  // namespace yoke::io::detail
