#include "grid_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "yoke/io/output_file.hpp"

namespace yoke::cli {
namespace {

namespace fs = std::filesystem;

constexpr Index most_side = Index{1} << 20, most_cells = Index{1} << 40;
constexpr Index least_picture_side = 512;

}  // namespace

std::vector<Index> parse_sides(std::string_view text, std::size_t most, Index least_side,
                               std::string_view forms) {
  std::vector<Index> sides;
  Index cells = 1;
  for (std::size_t first = 0; first <= text.size();) {
    const std::string_view digits = text.substr(first, text.find_first_of("xX", first) - first);
    Index& side = sides.emplace_back();
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), side);
    if (error != std::errc() || end != digits.end() || side < least_side || side > most_side ||
        sides.size() > most) {
      throw UsageError(
          fmt::format("--size is '{}'; give {}, each from {} to {}", text, forms, least_side, most_side));
    }
    cells *= side;
    first += digits.size() + 1;
  }
  for (std::size_t axis = 1; sides.size() == 1 && axis < most; ++axis) cells *= sides[0];
  if (cells > most_cells)
    throw UsageError(fmt::format("--size is '{}', which is more than 2^40 cells", text));
  return sides;
}

std::string extension_of(const std::string& path) {
  std::string extension = fs::path(path).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

void GridFiles::declare(Arguments& arguments, const std::string& help) {
  arguments.repeated("-o,--output", paths_, help + "; give -o again for more files");
  arguments.two_reals("--range", range_, "The values at the ends of a picture's colours; by default its own");
  arguments.count("--scale", scale_,
                  "A picture's pixels along a cell's side; by default enough for 512 in all", 1,
                  least_picture_side);
}

bool GridFiles::has_picture() const {
  return std::ranges::any_of(paths_, [](const std::string& path) { return extension_of(path) == ".png"; });
}

void GridFiles::check(const Session& session, const std::vector<std::string_view>& extensions,
                      const std::optional<std::string>& kept) const {
  if ((scale_ || !range_.empty()) && !has_picture())
    throw UsageError("--range and --scale need -o with a .png file");
  if (!range_.empty() && range_[0] >= range_[1])
    throw UsageError(fmt::format("--range is {} {}, and the first must be the less", range_[0], range_[1]));
  for (const std::string& path : paths_) {
    if (path.empty()) throw UsageError("-o needs a file");
    if (std::ranges::count(extensions, extension_of(path)) == 0) {
      std::vector<std::string_view> named = extensions;
      std::erase(named, "");
      throw UsageError(fmt::format("-o is '{}', and must end in one of {}", path, fmt::join(named, " ")));
    }
    if (path == "-" && session.json) throw UsageError("--json and -o - cannot share standard output");
    if (path == "-" || !has_results(session)) continue;
    std::error_code unknown;
    if (kept && fs::equivalent(path, *kept, unknown))
      throw UsageError(fmt::format("-o would overwrite {}, which the command reads", *kept));
    if (!fs::is_other(path, unknown)) const io::OutputFile trial(path);
  }
}

io::HeatMapOptions GridFiles::picture_options(Index longer_side) const {
  return {range_.empty() ? std::nullopt : std::optional(std::array{range_[0], range_[1]}),
          scale_.value_or((least_picture_side + longer_side - 1) / longer_side)};
}

void GridFiles::summarise(const Session& session, JsonFields fields) const {
  if (drawn_range_)
    fields.insert(fields.end(), {{"least", (*drawn_range_)[0]}, {"greatest", (*drawn_range_)[1]}});
  if (std::ranges::count(paths_, "-") == 0) print_fields(session.json, fields);
}

}  // namespace yoke::cli
