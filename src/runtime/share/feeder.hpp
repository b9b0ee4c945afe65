// One accelerator's part in shared work. It keeps three chunks on their way: one arriving, one running and
// one leaving.
//
// The CPU's threads tend it between their own chunks: with every core busy, a thread that woke for it would
// wait milliseconds for one. Its own thread takes over when they do not come, and sleeps otherwise.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <future>
#include <optional>

#include "runtime/share/arrays.hpp"
#include "runtime/share/dealer.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail {

/// What all the devices of one call have in common.
struct Sharing {
  Runtime& runtime;
  Monitor& monitor;
  const Work& work;
  Manner manner;
  const RawBodies& bodies;
  SharedArrays& arrays;
  Dealer& dealer;
  bool may_fall_back;  ///< Whether the CPU redoes the chunks of an accelerator that fails.
};

/// Under this, the runtime keeps the seconds of an accelerator's first and smallest chunk.
inline Paces::Key latency_key(const Work& work) { return {work.name, "first chunk"}; }

class Feeder {
 public:
  Feeder(const Sharing& sharing, Location location);

  /// Sets one grain aside, so that the device has some work however quick the others are.
  void reserve();

  /// For a CPU thread: takes in what has arrived, and sends what there is room for. It does not wait.
  /// If the call may fall back, a device that fails gives back its chunks. Any other exception reaches the
  /// caller.
  void tend();
  /// The same, until the dealer has no more. With `as_relief`, only when nobody else does.
  void run(bool as_relief);

  /// These are for after `run`.
  const std::optional<DeviceError>& failure() const { return failure_; }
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

  bool try_to_tend();
  void exchange_chunks(std::vector<Flight>& landed);
  void send_whole_arrays();
  Index halo_bytes() const;
  bool start_chunk();
  void send(Flight& flight);
  std::optional<Flight> land();
  void fetch_states();
  void* room_for(std::size_t use, Index bytes);
  void conclude();

  const Sharing& sharing_;
  const Location location_;
  Dealer::Hand& hand_;
  std::atomic<Clock::time_point> tended_{};  // by a CPU thread
  std::atomic<std::size_t> landed_ = 0;
  std::promise<void> ending_;
  const std::shared_future<void> ended_ = ending_.get_future();

  std::mutex mutex_;  // guards the rest
  bool is_over_ = false;
  std::optional<DeviceError> failure_;
  Interval reserved_;
  DeviceReport report_;
  Index most_chunk_bytes_ = 0;
  std::vector<void*> whole_;
  std::vector<std::shared_ptr<void>> states_;  // on the host
  std::array<std::vector<Room>, depth> rooms_;
  std::size_t sent_ = 0;
  std::deque<Flight> flights_;
  std::optional<Channel> channel_;  // last: its work must end before the memory above is freed
};

}  // namespace yoke::detail
