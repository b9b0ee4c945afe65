// What `yoke dither` does to one file.
#pragma once

#include <string>
#include <vector>

#include "yoke/jobs/dither.hpp"

namespace yoke::cli {

struct DitherFiles {
  std::string input, output;
};

struct Dithered {
  Index width = 0, height = 0;
  std::vector<Index> counts;  ///< The pixels of each level or colour.
  Report report;
};

struct DitherTask {
  int levels = 2;
  std::vector<Rgb> palette;  ///< If it is not empty, it takes the place of the levels.
  DitherOptions options;

  bool is_bilevel() const { return palette.empty() && levels == 2; }
  /// The palette, or else the levels as one.
  std::vector<Rgb> colours() const;
  /// Reads, dithers and writes.
  Dithered run(const Context& context, const DitherFiles& files) const;
};

}  // namespace yoke::cli
