#include "table/path/corridor.hpp"

#include <algorithm>
#include <utility>

namespace yoke::detail {
namespace {

// A longer stretch has to be wider to hold a path that wanders.
constexpr Index patches_per_stretch = 4;
constexpr Index steepest_drift = 2;

bool covers(const Rectangle& outer, const Rectangle& inner) {
  return inner.rows.within(outer.rows).size() == inner.rows.size() &&
         inner.columns.within(outer.columns).size() == inner.columns.size();
}

}  // namespace

Corridor::Corridor(Runtime& runtime, const Monitor& monitor, const Problem& whole)
    : operand_(whole.cell_input),
      patch_height_(whole.kernels->path.patch[0].height),
      height_(patches_per_stretch * patch_height_),
      slack_(patch_height_),
      channel_(runtime, operand_.location, monitor) {
  const Index width = whole.kernels->path.patch[0].width + 2 * slack_ + steepest_drift * height_ + 1;
  const Index cells = std::min(height_, operand_.rows) * std::min(width, operand_.columns);
  for (Stretch* stretch : {&current_, &next_})
    stretch->memory = channel_.device().allocate_page_locked(cells * operand_.element_bytes);
}

Window Corridor::inputs_of(const Rectangle& patch) {
  if (!covers(current_.cells, patch)) {
    steer(patch);
    await();
    if (!covers(next_.cells, patch)) {
      send_for(next_, stretch_from(patch.rows.first + patch_height_, patch));
      await();
    }
    std::swap(current_, next_);
    send_for(next_, stretch_from(current_.cells.rows.first, patch));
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
  if (climbed > 0)
    drift_ = std::clamp<double>(static_cast<double>(moved) / static_cast<double>(climbed), -steepest_drift,
                                steepest_drift);
}

// The rows before `end_row`, and the columns of the patches in them if the path keeps its course.
Rectangle Corridor::stretch_from(Index end_row, const Rectangle& patch) const {
  const auto shift_at = [&](Index row) {
    return static_cast<Index>(drift_ * static_cast<double>(patch.rows.first + patch_height_ - row));
  };
  const auto [left, right] = std::minmax({shift_at(end_row), shift_at(end_row - height_)});
  return {Span{end_row - height_, end_row}.within({0, operand_.rows}),
          patch.columns.widened(slack_ - left, slack_ + right).within({0, operand_.columns})};
}

void Corridor::send_for(Stretch& stretch, const Rectangle& cells) {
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
