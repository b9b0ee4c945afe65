#include "output.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "progress_bar.hpp"
#include "yoke/core/error.hpp"

namespace yoke::cli {
namespace {

bool silent = false;

void require(bool written) {
  if (!written) throw FileError("standard output", std::generic_category().message(errno));
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

// Adds a value to a line.
struct Writer {
  std::string& line;
  bool json;

  void operator()(std::nullptr_t) const { line += json ? "null" : ""; }
  void operator()(bool value) const { line += value ? "true" : "false"; }
  void operator()(Index value) const { number(value); }
  void operator()(Digits value) const { line += value.text; }
  void operator()(double value) const {
    if (json && !std::isfinite(value)) return (*this)(nullptr);
    const std::size_t start = line.size();
    number(value);
    if (json && line.find_first_of(".e", start) == std::string::npos) line += ".0";
  }
  void operator()(std::string_view text) const {
    if (!is_plain(text)) {
      line += json ? nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)
                   : tsv_field(text);
    } else if (json) {
      ((line += '"') += text) += '"';
    } else {
      line += text;
    }
  }
  void operator()(const std::ranges::range auto& list) const
    requires(!std::is_convertible_v<decltype(list), std::string_view>)
  {
    line += '[';
    for (const auto& element : list) {
      if (line.back() != '[') line += ',';
      (*this)(element);
    }
    line += ']';
  }

  void number(auto value) const {
    char digits[32];
    line.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
  }
  void field(std::string_view name, const JsonValue& value, bool is_first) const {
    if (json) {
      ((line += is_first ? "{\"" : ",\"") += name) += "\":";
    } else if (!is_first) {
      line += '\t';
    }
    std::visit(*this, value);
  }
};

}  // namespace

void silence() { silent = true; }

bool is_silent() { return silent; }

void print(std::string_view text) {
  if (silent) return;
  hide_progress();
  require(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void flush() { require(std::fflush(stdout) == 0); }

void say(std::string_view text) {
  if (silent) return;
  hide_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_json(const JsonFields& fields) {
  std::string line;
  for (const auto& [name, value] : fields) Writer{line, true}.field(name, value, line.empty());
  print(line + (fields.empty() ? "{}\n" : "}\n"));
}

void print_fields(bool json, const JsonFields& fields) {
  if (json) return print_json(fields);
  for (const auto& [name, value] : fields) {
    std::string line = std::string(name) + ": ";
    std::visit(Writer{line, false},
               std::holds_alternative<std::nullptr_t>(value) ? JsonValue(std::string_view("none")) : value);
    print(line + '\n');
  }
}

ResultLines& ResultLines::operator<<(const JsonValue& value) {
  Writer{line_, json_}.field(names_[next_], value, next_ == 0);
  if (++next_ < names_.size()) return *this;
  finish();
  print(line_ += json_ ? "}\n" : "\n");
  line_.clear();
  next_ = 0;
  return *this;
}

void ResultLines::finish() {
  if (json_ || std::exchange(has_header_, true)) return;
  std::string header;
  for (const std::string_view name : names_) (header += name) += '\t';
  header.back() = '\n';
  print(header);
}

std::string tsv_field(std::string_view text) {
  constexpr std::string_view special = "\\\t\n\r";
  constexpr std::string_view letters = "\\tnr";
  std::string field;
  for (const char c : text) {
    if (const auto found = special.find(c); found != std::string_view::npos) {
      field += {'\\', letters[found]};
    } else {
      field += c;
    }
  }
  return field;
}

}  // namespace yoke::cli
