// Forced alignment: the likeliest way for the frames of a recording to spell a known text. From
// "Connectionist Temporal Classification: Labelling Unsegmented Sequence Data with Recurrent Neural
// Networks".
#pragma once

#include "yoke/table/solve.hpp"

/// A row is a frame, and a column a state: the text's letters, with a blank before, between and after them.
struct Ctc {
  using Cell = float;
  using Reads = yoke::Reads<yoke::north, yoke::north_west, yoke::offset(-1, -2)>;
  static constexpr float never = yoke::lowest<float>;

  YOKE_HD Cell border(yoke::Index i, yoke::Index j) const { return i == 0 && j == 1 ? 0 : never; }
  YOKE_HD Cell operator()(const auto& at, int may_skip, float log_probability) const {
    const float skipping = yoke::where(may_skip != 0, yoke::neighbour<-1, -2>(at), never);
    return yoke::max(at.north(), at.north_west(), skipping) + log_probability;
  }
  yoke::Origin origin(const auto& at, Cell cell, int /*part*/, int /*may_skip*/,
                      float log_probability) const {
    if (cell == never) return yoke::no_path;
    if (cell == at.north() + log_probability) return came_from(yoke::north);
    return came_from(cell == at.north_west() + log_probability ? yoke::north_west : yoke::offset(-1, -2));
  }
};

/// A step for each frame, whose column is its state. Empty if the frames are too few.
inline std::optional<yoke::Path> force_alignment(const yoke::Context& context, const std::vector<int>& text,
                                                 yoke::MatrixView<const float> scores) {
  if (scores.rows < std::ssize(text)) return std::nullopt;
  std::vector<int> may_skip(2 * text.size() + 1);  // the blank between two different letters
  for (std::size_t k = 1; k < text.size(); ++k) may_skip[2 * k + 1] = text[k] != text[k - 1];
  const auto end = [](std::span<const float> row) {
    return row.size() - (row.size() > 1 && row[row.size() - 2] > row.back() ? 2 : 1);
  };
  return yoke::solve(context, Ctc{}, yoke::columns(may_skip), yoke::cells(scores), yoke::keep_path({}, end))
      .path;
}
