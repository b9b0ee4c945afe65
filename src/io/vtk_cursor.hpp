// The words and arrays of a legacy VTK file. Its arrays are text, or big-endian between lines of text.
#pragma once

#include <functional>

#include "input.hpp"

namespace yoke::io::detail {

class VtkCursor {
 public:
  /// Reads the three lines of the header, and decodes the file if it is text.
  explicit VtkCursor(Input& input);

  /// At the cursor's line, in a file that has lines.
  [[noreturn]] void fail(const std::string& cause) const;

  /// Empty at the end of the file.
  std::string_view word();
  /// Takes the next word if it is this one, which is in lower case.
  bool take(std::string_view keyword);
  /// From 0 to `most`.
  Index count(std::string_view what, Index most = Index{1} << 40);
  bool line_has_more();

  bool is_binary() const { return is_binary_; }

  /// Reads the array that follows this line, and any METADATA after that. Strings are not visited.
  void read(std::string_view what, std::string_view type, Index tuples, Index components,
            const std::function<void(double)>& visit);

 private:
  void skip_blanks();
  std::string_view line();
  std::string_view bytes(std::string_view what, Index size);
  double number(std::string_view what, Index place, Index size);
  void skip_string(std::string_view what);
  void skip_metadata(Index components);

  const Input& input_;
  std::string_view rest_;
  bool is_binary_ = false;
};

}  // namespace yoke::io::detail
