// The part of a file that has one entry on each line, read in parallel.
#pragma once

#include <optional>
#include <vector>

#include "fields.hpp"
#include "triplets.hpp"

namespace yoke::io::detail {

/// What a header says of the number of entries.
struct Promise {
  Index count;
  Index line;
  /// Such as "entries".
  const char* things;
};

class EntryLines {
 public:
  /// From `first`, which starts a line of the decoded input, to its end.
  EntryLines(const Input& input, const char* first, LineStyle style, const Parallel& parallel);

  /// Calls `parse(fields, triplets, k)` to set entry k from each line. Refuses the file at its first bad
  /// line.
  template <class Entries, class Parse>
  Entries read(const std::optional<Promise>& promise, const Parse& parse) {
    Entries entries;
    entries.reserve(room_);
    parallel_.for_each(std::ssize(pieces_), [&](Index which) {
      Piece& piece = pieces_[static_cast<std::size_t>(which)];
      Fields fields(piece.text, style_);
      Index k = piece.first;
      try {
        for (; fields.find_line(); ++k) {
          parse(fields, entries, k);
          fields.end_line();
        }
      } catch (const BadLine& bad) {
        piece.fault = {fields.position(), bad.what()};
      }
      piece.end = k;
    });
    check(promise);
    // Comments and blank lines have left gaps.
    for (const Piece& piece : pieces_) {
      if (entries.count == piece.first) {
        entries.count = piece.end;
      } else {
        for (Index k = piece.first; k < piece.end; ++k) entries.keep(k);
      }
    }
    return entries;
  }

  /// Refuses the file at the line of an entry, which counts from 0.
  [[noreturn]] void fail(Index entry, const std::string& cause) const;

 private:
  struct Piece {
    std::string_view text;
    Index first = 0, end = 0;  // of its entries
    std::optional<std::pair<const char*, std::string>> fault{};
  };

  void check(const std::optional<Promise>& promise) const;

  const Input& input_;
  std::string_view text_;
  LineStyle style_;
  const Parallel& parallel_;
  std::vector<Piece> pieces_;
  Index room_ = 0;
};

/// The number of the line in which `position` lies.
Index line_at(const Input& input, const char* position);

/// Runs `parse`, and refuses the file at the line of `fields` if that is bad.
auto parse_header(const Input& input, const Fields& fields, const auto& parse) {
  try {
    return parse();
  } catch (const BadLine& bad) {
    input.fail(line_at(input, fields.position()), bad.what());
  }
}

/// Reads a number of rows, columns or vertices. It must fit the memory that is free if it `takes_memory`.
Index parse_side(Fields& fields, const char* what, bool takes_memory);
Index parse_count(Fields& fields, const char* what);

}  // namespace yoke::io::detail
