#include "output.hpp"

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "progress_bar.hpp"
#include "yoke/core/error.hpp"

namespace yoke::cli {
namespace {

void require(bool written) {
  if (!written) throw FileError("standard output", std::generic_category().message(errno));
}

}  // namespace

void print(std::string_view text) {
  hide_progress();
  require(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void flush() { require(std::fflush(stdout) == 0); }

void say(std::string_view text) {
  hide_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_json(const JsonFields& fields) {
  nlohmann::ordered_json object;
  for (const auto& field : fields) {
    std::visit([&](const auto& value) { object[std::string(field.first)] = value; }, field.second);
  }
  print(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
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
