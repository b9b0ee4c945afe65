// The other ranks' bands, as this rank's see them. Its last rows go to the next rank a panel at a time, and
// the rows of the rank before come into the edge, in place, as a device's do.
#pragma once

#include <deque>
#include <vector>

#include "runtime/ranks/network.hpp"
#include "table/band_progress.hpp"

namespace yoke::detail {

class Relay {
 public:
  Relay(const Run& run, BandProgress& progress);

  /// Sends the panels that are complete, and publishes those that have come. It does not wait.
  void advance();
  bool finished() const;

 private:
  /// One row on its way.
  struct Stream {
    Index end = 0, started = 0, done = 0;  // columns
    std::deque<std::unique_ptr<Transfer>> panels{};

    bool finished() const { return done == end; }
  };
  struct Gap {
    std::size_t share = 0;
    Stream out{}, in{};
  };

  /// Starts the panels before `ready`, and counts those that have ended.
  template <class Start>
  void advance(Stream& stream, Index ready, const Start& start) const;

  const Run& run_;
  BandProgress& progress_;
  const Index panel_;
  std::deque<Gap> gaps_;
};

}  // namespace yoke::detail
