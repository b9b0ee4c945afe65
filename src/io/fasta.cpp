// FASTA: records of a `>name description` line and any number of lines of residues.
#include "sequence_formats.hpp"

namespace yoke::io::detail {
namespace {

bool is_comment(std::string_view line) { return line.starts_with(';') || line.starts_with('#'); }

}  // namespace

bool is_fasta(std::string_view text) {
  Lines lines(text);
  while (is_comment(trim(lines.text()))) lines.advance();
  return trim(lines.text()).starts_with('>');
}

void parse_fasta(const Input& input, Records& records) {
  for (Lines lines(input.bytes); !lines.done(); lines.advance()) {
    const std::string_view line = trim(lines.text());
    if (is_comment(line)) continue;
    if (line.starts_with('>')) {
      records.open_at_header(lines);
    } else if (line.find('>') != std::string_view::npos) {
      input.fail(lines.number(), "has '>' inside a sequence; a FASTA header must start its own line");
    } else {
      records.add_residues(line);
    }
  }
}

}  // namespace yoke::io::detail
