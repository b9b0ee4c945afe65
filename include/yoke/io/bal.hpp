// The text format of "Bundle Adjustment in the Large". docs/bundle.md has the rules.
#pragma once

#include <string>

#include "yoke/core/bundle_problem.hpp"

namespace yoke::io {

/// `-` is standard input. Throws FileError.
BundleProblem read_bal(const std::string& path);

/// From host memory, with the fewest digits that read back as the same numbers. The file appears whole or not
/// at all. Throws FileError, or Error for arrays that do not fit together.
void write_bal(const std::string& path, BundleView<const double> problem);

}  // namespace yoke::io
