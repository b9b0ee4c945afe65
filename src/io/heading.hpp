// The lines of text above a table's numbers.
#pragma once

#include <optional>

#include "cells.hpp"

namespace yoke::io::detail {

/// The first cell that is neither empty nor a number.
Cells::const_iterator find_text(const Cells& cells);

/// Checks that the lines from `rows` down to `body` can be dropped, and returns the last of them, if any.
std::optional<Rows> check_heading(const Input& input, Rows rows, const Rows& body, char separator,
                                  Layout layout);

/// Refuses a file in which no line holds only numbers, naming the first cell that is in the way.
[[noreturn]] void refuse_table_of_text(const Input& input, Rows rows, std::optional<char> separator,
                                       Layout layout);

}  // namespace yoke::io::detail
