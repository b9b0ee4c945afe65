// One accelerator's part in shared work. It keeps three chunks on their way: one arriving, one running and
// one leaving. Its thread sleeps in between.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "runtime/share/arrays.hpp"
#include "runtime/share/dealer.hpp"

namespace yoke::detail {

/// What all the devices of one call have in common.
struct Sharing {
  Runtime& runtime;
  Monitor& monitor;
  const Work& work;
  const RawBodies& bodies;
  SharedArrays& arrays;
  Dealer& dealer;
  bool may_fall_back;  ///< Whether the CPU redoes the chunks of an accelerator that fails.
};

class Feeder {
 public:
  Feeder(const Sharing& sharing, Location location);

  /// Sets one grain aside, so that the device has some work however quick the others are.
  void reserve();

  /// Works until the dealer has no more for it. If the call may fall back, a failing device gives back its
  /// chunks, and this returns the error. Any other exception reaches the caller.
  std::optional<DeviceError> run();

  const DeviceReport& report() const { return report_; }

 private:
  static constexpr std::size_t depth = 3;

  struct Room {
    std::shared_ptr<void> memory;
    Index bytes = 0;
  };
  struct Flight {
    Interval chunk;
    Results results{};
    std::vector<std::pair<std::shared_ptr<void>, Copy>> updates{};  // held back until they have all arrived
  };

  void send_whole_arrays();
  bool start_chunk();
  void send(Flight& flight);
  std::optional<Flight> land();
  void* room_for(std::size_t use, Index bytes);
  void conclude();

  const Sharing& sharing_;
  const Location location_;
  Dealer::Hand& hand_;
  Interval reserved_;
  DeviceReport report_;
  Index most_chunk_bytes_ = 0;
  std::vector<void*> whole_;
  std::array<std::vector<Room>, depth> rooms_;
  std::size_t sent_ = 0;
  std::deque<Flight> flights_;
  std::optional<Channel> channel_;  // last: its work must end before the memory above is freed
};

}  // namespace yoke::detail
