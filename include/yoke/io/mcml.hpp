// MCML's input and output files, .mci and .mco. docs/photons.md has the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "yoke/core/tissue.hpp"

namespace yoke::io {

struct McmlRun {
  /// As the file spells it, so it may lead anywhere: do not use it as a path unchecked.
  std::string output_name;
  Index photons = 1;
  PhotonGrid grid{};
  Tissue tissue{};
  Index line = 0;  ///< Where it starts, counting from 1.
};

struct McmlInput {
  std::vector<McmlRun> runs;
  /// The line where the text goes on after the stated number of runs. As in MCML, that text is not read.
  std::optional<Index> unread_from;
};

/// `-` is standard input. Throws FileError.
McmlInput read_mci(const std::string& path);

/// As text, in the layout that MCML's companion CONV reads. `remark` becomes a comment. Throws FileError, or
/// Error if the tallies are not of this run's grid and layers.
void write_mco(const std::string& path, const McmlRun& run, const PhotonTallies& tallies,
               const std::string& remark = {});

}  // namespace yoke::io
