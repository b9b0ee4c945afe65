// `A [B] --zip --literal`: the strings that `distance` and `align` compare.
#pragma once

#include "pairing.hpp"
#include "yoke/io/sequences.hpp"
#include "yoke/jobs/letters.hpp"

namespace yoke::cli {

struct StringArguments {
  Pairing pairing;
  bool literal = false;

  /// See Pairing::declare.
  void declare(Arguments& arguments, std::optional<std::string>* optional_a = nullptr);
  void check_usage() const;
};

enum class Side { a, b };

class Strings {
 public:
  /// Reads them. `with_qualities` is for A.
  Strings(const Context& context, StringArguments given, bool with_qualities = false);

  const io::Sequences& a() const { return a_; }
  /// A again, if there is no B.
  const io::Sequences& b() const { return given_.pairing.b ? b_ : a_; }
  /// They point into this object.
  LetterPairs pairs() const;

  /// A record's name; but a literal, which is named by its letters, is "A" or "B".
  std::string_view title(Side side, Index record) const;
  /// Throws an error that gives the record's place and name, followed by `cause`.
  [[noreturn]] void refuse(Side side, Index record, const std::string& cause) const;

 private:
  const io::Sequences& of(Side side) const { return side == Side::a ? a() : b(); }

  StringArguments given_;
  io::Sequences a_, b_;
};

}  // namespace yoke::cli
