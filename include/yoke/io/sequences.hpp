// Reading strings to compare: FASTA, FASTQ, or one string a line. docs/formats.md has the rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "yoke/core/ragged.hpp"

namespace yoke::io {

/// A copy of one record.
struct Sequence {
  std::string name;
  std::u32string letters;

  bool operator==(const Sequence&) const = default;
};

/// The records of a file, in flat arrays that the jobs take as they are.
struct Sequences {
  std::string file;  ///< What messages call it.
  /// The first word of each record's header. Without one, its line number.
  Ragged<char> names;
  /// Unicode code points, as bytes if all are below 256.
  std::variant<Ragged<std::uint8_t>, Ragged<char32_t>> letters;
  Ragged<char> qualities;    ///< Empty unless they were asked for and the file is FASTQ.
  std::vector<Index> lines;  ///< On which each record starts, counting from 1.

  Index size() const { return names.size(); }
  std::string_view name(Index k) const { return {names[k].data, static_cast<std::size_t>(names[k].size)}; }
  Index length(Index k) const;
  /// A copy of the letters of record k from `first` up to `end`.
  std::u32string part(Index k, Index first, Index end) const;
  Sequence operator[](Index k) const { return {std::string(name(k)), part(k, 0, length(k))}; }

  /// For a loop over copies of the records.
  struct Cursor {
    const Sequences* all;
    Index place;

    Sequence operator*() const { return (*all)[place]; }
    Cursor& operator++() {
      ++place;
      return *this;
    }
    bool operator==(const Cursor&) const = default;
  };
  using value_type = Sequence;
  using const_iterator = Cursor;
  Cursor begin() const { return {this, 0}; }
  Cursor end() const { return {this, size()}; }
};

/// There is at least one record; `-` is standard input. FASTA and FASTQ are folded to upper case, and any
/// other text keeps its case. Throws FileError.
Sequences read_sequences(const std::string& path);
Sequences read_sequences_with_qualities(const std::string& path);

/// One record, with `text` as its name and its letters. Throws Error if that is not UTF-8.
Sequences literal_sequence(std::string text);

std::string encode_utf8(std::u32string_view letters);

}  // namespace yoke::io
