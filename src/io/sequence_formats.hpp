// The formats behind read_sequences. Each takes decoded text.
#pragma once

#include <vector>

#include "text.hpp"
#include "yoke/io/sequences.hpp"

namespace yoke::io::detail {

/// Gathers Sequences, with no allocation for each. What is added goes to the record that was opened last.
class Records {
 public:
  /// The lines that are given later lie in `source`, in order. What is before them is discarded on the way,
  /// so that a file is not in memory twice.
  Records(std::string& source, bool keeps_qualities);

  void open(std::string_view name, Index line);
  /// At the header line (`>name ...` or `@name ...`) under the cursor.
  void open_at_header(const Lines& header);
  std::string_view name() const { return {names_.begin() + name_starts_.back(), names_.end()}; }

  void add_text(std::string_view line);
  /// In upper case and without white space. Returns how many letters that leaves.
  std::size_t add_residues(std::string_view line);
  void add_qualities(std::string_view line);

  Sequences finish(const std::string& file) &&;

 private:
  void reach(std::string_view line);

  std::string& source_;
  std::size_t reached_ = 0;
  std::vector<std::uint8_t> text_;  ///< The letters, in UTF-8.
  std::vector<char> names_, qualities_;
  std::vector<Index> starts_, name_starts_, lines_;
  bool keeps_qualities_, is_ascii_ = true;
};

bool is_fasta(std::string_view text);
void parse_fasta(const Input& input, Records& records);

bool is_fastq(std::string_view text);
void parse_fastq(const Input& input, Records& records);

}  // namespace yoke::io::detail
