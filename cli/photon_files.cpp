#include "photon_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "command.hpp"
#include "output.hpp"
#include "yoke/io/npy_writer.hpp"

namespace yoke::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_name = 200;  // which leaves room for what is added to it
constexpr std::array array_names{"A_l", "A_z", "Rd_r", "Rd_a", "Tt_r", "Tt_a", "A_rz", "Rd_ra", "Tt_ra"};

// Some file systems ignore case.
std::string folded(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

std::string stem_of(const std::string& name) { return name.substr(0, name.size() - 4); }

// Only the last part counts, and always ends in .mco: so an input cannot name a script or a hidden file
// either.
std::string file_name_of(const std::string& input, const io::McmlRun& run) {
  std::string name = run.output_name.substr(run.output_name.find_last_of("/\\:") + 1);
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 127; };
  if (name.empty() || name[0] == '.' || name.size() > longest_name || std::ranges::any_of(name, is_control)) {
    throw FileError(
        input_name(input), run.line,
        fmt::format("the output name must end in a file's name, of up to {} bytes, with no dot at "
                    "its start and no control character",
                    longest_name));
  }
  return folded(name).ends_with(".mco") ? name : name + ".mco";
}

// A run whose name has been taken adds its number.
std::vector<std::string> names_of(const std::string& input, const std::vector<io::McmlRun>& runs) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const io::McmlRun& run : runs) {
    std::string name = file_name_of(input, run);
    while (!taken.insert(folded(name)).second) name = fmt::format("{}-{}.mco", stem_of(name), names.size());
    names.push_back(name);
  }
  return names;
}

void write_array(const std::string& path, const std::vector<Index>& shape, std::span<const double> values) {
  io::NpyWriter<double> file(path, shape);
  file.write(values);
  file.commit();
}

}  // namespace

PhotonFiles::PhotonFiles(const std::string& folder, bool wants_mco, bool wants_npy, const std::string& input,
                         const std::vector<io::McmlRun>& runs)
    : folder_(folder),
      wants_mco_(wants_mco),
      wants_npy_(wants_npy),
      input_(input),
      names_(names_of(input, runs)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw FileError(folder, "cannot be made a folder: " + error.message());
  for (std::size_t k = 0; k < runs.size(); ++k) {
    for (const std::string& file : files_of(names_[k])) const io::OutputFile trial(checked_path(file));
    if (names_[k] == runs[k].output_name) continue;
    say(fmt::format("{}:{}: this run's output is named {}\n", input_name(input), runs[k].line, names_[k]));
  }
}

// The arrays come last, in the order of their names.
std::vector<std::string> PhotonFiles::files_of(const std::string& name) const {
  std::vector<std::string> files;
  if (wants_mco_) files.push_back(name);
  if (!wants_npy_) return files;
  for (const char* array : array_names) files.push_back(fmt::format("{}.{}.npy", stem_of(name), array));
  return files;
}

std::string PhotonFiles::checked_path(const std::string& file) const {
  const fs::path path = folder_ / file;
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::is_symlink(status)) throw FileError(path, "is a symbolic link, which might lead out of the folder");
  if (fs::exists(status) && !fs::is_regular_file(status))
    throw FileError(path, "is there, and is no plain file");
  if (fs::equivalent(path, input_, ignored)) throw FileError(path, "is the input");
  return path;
}

void PhotonFiles::write(std::size_t k, io::McmlRun run, const PhotonTallies& tallies,
                        const std::string& remark) const {
  run.output_name = names_[k];
  const std::vector<std::string> files = files_of(names_[k]);
  auto file = files.begin();
  if (wants_mco_) io::write_mco(checked_path(*file++), run, tallies, remark);
  if (!wants_npy_) return;
  const EscapedLight &up = tallies.diffuse, &down = tallies.transmitted;
  const AbsorbedLight& absorbed = tallies.absorbed;
  for (const auto* list :
       {&absorbed.by_layer, &absorbed.by_depth, &up.by_radius, &up.by_angle, &down.by_radius, &down.by_angle})
    write_array(checked_path(*file++), {std::ssize(*list)}, *list);
  for (const auto* table :
       {&absorbed.by_radius_and_depth, &up.by_radius_and_angle, &down.by_radius_and_angle})
    write_array(checked_path(*file++), {table->rows(), table->columns()}, table->elements());
}

}  // namespace yoke::cli
