#include "table/path/corridor.hpp"

#include <algorithm>
#include <utility>

namespace yoke::detail {
namespace {

// A longer stretch has to be wider to hold a path that wanders.
constexpr Index patches_per_stretch = 4;
// In columns for each row: the most that a rising stretch leans, and the least for a flat one.
constexpr Index most_drift = 2, least_flat_drift = 4;

bool covers(const Rectangle& outer, const Rectangle& inner) {
  return inner.rows.within(outer.rows).size() == inner.rows.size() &&
         inner.columns.within(outer.columns).size() == inner.columns.size();
}

}  // namespace

Corridor::Corridor(Runtime& runtime, const Monitor& monitor, const Problem& whole)
    : operand_(whole.cell_input),
      patch_height_(whole.kernels->path.patch[0].height),
      patch_width_(whole.kernels->path.patch[0].width),
      slack_(patch_height_),
      height_(patches_per_stretch * patch_height_),
      width_(patch_width_ + 2 * slack_ + most_drift * height_ + 1),  // a rising stretch's lean is rounded
      channel_(runtime, operand_.location, monitor) {
  const Index cells = std::min(height_, operand_.rows) * std::min(width_, operand_.columns);
  for (Stretch* stretch : {&current_, &next_})
    stretch->memory = channel_.device().allocate_page_locked(cells * operand_.element_bytes);
}

Window Corridor::inputs_of(const Rectangle& patch) {
  if (!covers(current_.cells, patch)) {
    steer(patch);
    await();
    if (!covers(next_.cells, patch)) {
      send_for(next_, stretch_with(patch));
      await();
    }
    std::swap(current_, next_);
    send_for(next_, stretch_after(current_.cells, patch));
  }
  Window window = current_.window;
  window.first_row -= patch.rows.first;
  window.first_column -= patch.columns.first;
  return window;
}

const DeviceReport& Corridor::finish() {
  await();
  return channel_.report();
}

void Corridor::steer(const Rectangle& patch) {
  const Index climbed = std::exchange(last_row_, patch.rows.end) - patch.rows.end;
  const Index moved = patch.columns.end - std::exchange(last_column_, patch.columns.end);
  is_flat_ = climbed >= 0 && -moved > least_flat_drift * climbed;
  if (climbed > 0)
    drift_ = std::clamp<double>(static_cast<double>(moved) / static_cast<double>(climbed), -most_drift,
                                most_drift);
}

// A rising stretch starts on a row of the grid, even if the path has entered the patch above that.
Rectangle Corridor::stretch_with(const Rectangle& patch) const {
  return is_flat_ ? flat_from(patch.columns.end, patch)
                  : rising_from(patch.rows.first + patch_height_, patch);
}

// Flat stretches overlap, so that one of them holds each patch whole.
Rectangle Corridor::stretch_after(const Rectangle& stretch, const Rectangle& patch) const {
  return is_flat_ ? flat_from(stretch.columns.first + patch_width_, patch)
                  : rising_from(stretch.rows.first, patch);
}

// The rows before `end_row`, and the columns of the patches in them if the path keeps its course.
Rectangle Corridor::rising_from(Index end_row, const Rectangle& patch) const {
  const auto shift_at = [&](Index row) {
    return static_cast<Index>(drift_ * static_cast<double>(patch.rows.first + patch_height_ - row));
  };
  const auto [left, right] = std::minmax({shift_at(end_row), shift_at(end_row - height_)});
  return {Span{end_row - height_, end_row}.within({0, operand_.rows}),
          patch.columns.widened(slack_ - left, slack_ + right).within({0, operand_.columns})};
}

Rectangle Corridor::flat_from(Index end_column, const Rectangle& patch) const {
  return {patch.rows, Span{end_column - width_, end_column}.within({0, operand_.columns})};
}

void Corridor::send_for(Stretch& stretch, const Rectangle& cells) {
  if (cells.rows.size() > height_ || cells.columns.size() > width_)
    throw Error("solve: a stretch of a path's inputs is larger than its memory");
  stretch.cells = cells;
  stretch.window = window_for(operand_, stretch.memory.get(), cells);
  channel_.download(copy_between(stretch.window, own_window(operand_), cells, operand_.element_bytes));
  channel_.submit();
}

void Corridor::await() {
  channel_.wait();
  channel_.try_retire();
}

}  // namespace yoke::detail
