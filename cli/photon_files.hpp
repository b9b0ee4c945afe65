// Where `yoke photons` writes each run. The names come from an input file, which may be somebody else's.
#pragma once

#include <filesystem>

#include "yoke/io/mcml.hpp"

namespace yoke::cli {

class PhotonFiles {
 public:
  /// Makes the folder, and throws FileError unless every file of every run can be written in it. `input` is
  /// the path of the runs' own file.
  PhotonFiles(const std::string& folder, bool wants_mco, bool wants_npy, const std::string& input,
              const std::vector<io::McmlRun>& runs);

  /// The name of run `k`'s .mco, which differs from every other run's.
  const std::string& name(std::size_t k) const { return names_[k]; }
  void write(std::size_t k, io::McmlRun run, const PhotonTallies& tallies, const std::string& remark) const;

 private:
  std::vector<std::string> files_of(const std::string& name) const;
  std::string checked_path(const std::string& file) const;

  std::filesystem::path folder_;
  bool wants_mco_, wants_npy_;
  std::string input_;
  std::vector<std::string> names_;
};

}  // namespace yoke::cli
