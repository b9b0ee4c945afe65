// Brings the per-cell inputs along a path from a GPU to the host, where the path is walked.
//
// A copy for each patch would take several times as long as the patch. So they come in stretches of several
// patches, and while one is walked the next is on its way, from where the path is heading.
#pragma once

#include <memory>

#include "table/operands.hpp"

namespace yoke::detail {

class Corridor {
 public:
  Corridor(Runtime& runtime, const Monitor& monitor, const Problem& whole);

  /// A patch's inputs, by its own rows and columns. They last until the next call.
  Window inputs_of(const Rectangle& patch);
  /// Waits for a stretch that was not needed after all, and says what was moved.
  const DeviceReport& finish();

 private:
  struct Stretch {
    std::shared_ptr<void> memory;
    Rectangle cells{};
    Window window{};
  };

  void steer(const Rectangle& patch);
  Rectangle stretch_with(const Rectangle& patch) const;
  Rectangle stretch_after(const Rectangle& stretch, const Rectangle& patch) const;
  Rectangle rising_from(Index end_row, const Rectangle& patch) const;
  Rectangle flat_from(Index end_column, const Rectangle& patch) const;
  void send_for(Stretch& stretch, const Rectangle& cells);
  void await();

  const Operand operand_;
  const Index patch_height_, patch_width_;
  const Index slack_;                     // columns on either side of the path's course
  const Index height_, width_;            // no stretch is larger
  Index last_row_ = 0, last_column_ = 0;  // where the path was when it was last steered by
  double drift_ = 0;                      // columns to the right for each row up
  bool is_flat_ = false;                  // whether it runs to the left rather than up
  Stretch current_, next_;
  Channel channel_;  // last, so that its copies end before their memory goes
};

}  // namespace yoke::detail
