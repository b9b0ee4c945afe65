// Monotonic alignment search: for how many frames each token of a text is spoken, in order and with none left
// out. From "Glow-TTS: A Generative Flow for Text-to-Speech via Monotonic Alignment Search".
#pragma once

#include <vector>

#include "yoke/table/solve.hpp"

/// A row is a frame, and a column a token.
struct MonotonicAlignment {
  using Cell = float;
  using Reads = yoke::Reads<yoke::north, yoke::north_west>;

  YOKE_HD Cell border(yoke::Index i, yoke::Index j) const { return i + j == 0 ? 0 : yoke::lowest<float>; }
  YOKE_HD Cell operator()(const auto& at, float log_likelihood) const {
    return yoke::max(at.north(), at.north_west()) + log_likelihood;
  }
  yoke::Origin origin(const auto& at, Cell cell, int /*part*/, float /*log_likelihood*/) const {
    if (cell == yoke::lowest<float>) return yoke::no_path;
    return yoke::came_from(at.north() >= at.north_west() ? yoke::north : yoke::north_west);
  }
};

/// All zero if there are fewer frames than tokens.
inline std::vector<int> durations(const yoke::Context& context,
                                  yoke::MatrixView<const float> by_frame_and_token) {
  const auto solution =
      yoke::solve(context, MonotonicAlignment{}, yoke::cells(by_frame_and_token), yoke::keep_path());
  std::vector<int> frames(static_cast<std::size_t>(by_frame_and_token.columns));
  for (const yoke::PathStep& step : solution.path.value_or(yoke::Path{}).steps)
    ++frames[static_cast<std::size_t>(step.column)];
  return frames;
}
