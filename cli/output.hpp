// Standard output and standard error. A failed write of a result, such as on a full disk, throws FileError.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke::cli {

void print(std::string_view text);
void flush();

/// On standard error.
void say(std::string_view text);

using JsonValue = std::variant<std::nullptr_t, Index, double, std::string_view, std::vector<Index>>;
using JsonFields = std::vector<std::pair<std::string_view, JsonValue>>;

/// One object on one line, with its fields in this order.
void print_json(const JsonFields& fields);

/// Text as one field of a TSV line: backslashes, tabs and line ends are escaped.
std::string tsv_field(std::string_view text);

}  // namespace yoke::cli
