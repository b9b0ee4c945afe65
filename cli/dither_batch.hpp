// `yoke dither` on many files.
#pragma once

#include <functional>
#include <optional>

#include "dither_task.hpp"

namespace yoke::cli {

/// Names an output in `folder` for each input. Throws UsageError if two would be the same file, or one would
/// be an input or the palette's file.
std::vector<DitherFiles> name_outputs(const std::vector<std::string>& inputs, const std::string& folder,
                                      const std::string& extension,
                                      const std::optional<std::string>& palette_file);

/// Does the files side by side. In their order, each is given to `show`, or its failure is told on standard
/// error. Returns the report of those that were shown.
Report dither_all(const Context& context, const DitherTask& task, const std::vector<DitherFiles>& files,
                  const std::function<void(const DitherFiles&, const Dithered&)>& show);

}  // namespace yoke::cli
