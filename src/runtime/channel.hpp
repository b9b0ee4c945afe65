// One job's use of one accelerator: uploads, launches and downloads that overlap, in batches.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/monitor.hpp"
#include "runtime/runtime.hpp"

namespace yoke::detail {

/// A launch follows every upload before it, and a download every launch before it. Nothing else is ordered,
/// so the uploads of one batch overlap the kernel of the batch before.
///
/// Pageable memory is staged through page-locked chunks, each copied by the CPU while the last one travels.
/// Host memory must stay put until its batch has been retired. One thread at a time may use a channel.
class Channel {
 public:
  /// What a batch took.
  struct Times {
    double busy_seconds;  ///< Not counting its overlap with the batch before.
    double body_seconds;  ///< Of its last `invoke`.
  };

  Channel(Runtime& runtime, Location location, const Monitor& monitor);

  Accelerator& device() const { return device_; }
  Location location() const { return location_; }

  /// Device memory that lasts until `release` or the channel's end, which waits for all work first.
  void* allocate(Index bytes);
  /// Frees all but the first `kept` allocations. No batch may be open or in flight.
  void release(Index kept);
  Index allocations() const { return std::ssize(memory_); }

  void upload(const Copy& copy);
  void zero(void* memory, Index bytes);  ///< In order with the launches.
  void launch(const Launch& launch);
  void download(const Copy& copy);

  /// See Queue. `name` must outlive the batch.
  void invoke(const char* name, Index items, std::function<void(Stream)> body);
  /// See Queue. It lasts as long as the channel.
  Series& prepare(std::span<const Launch> launches);
  void launch(Series& series, Index count);

  /// Lets the next batch's launches run beside those of this one, and so fill the GPU as those end.
  void change_lanes();

  /// Ends the batch of work given since the last call.
  void submit();
  /// If the oldest batch in flight has finished, completes its downloads and forgets it.
  std::optional<Times> try_retire();
  /// Waits for the oldest batch in flight, and leaves it to be retired.
  void wait();
  Index batches_in_flight() const { return std::ssize(batches_); }
  /// Submits, and retires every batch.
  void finish();

  /// The bytes moved, and the time for which some retired batch was in flight. It counts no work.
  const DeviceReport& report() const { return report_; }

 private:
  struct Step {
    const char* track;
    const char* name;
    const char* unit;
    Index amount;
    std::shared_ptr<Event> start{}, end{};
  };
  struct Batch {
    std::shared_ptr<Event> start, end;
    std::shared_ptr<Event> body_start, body_end;
    std::vector<Step> steps;  // only for a trace
  };
  struct Staged {
    std::shared_ptr<void> memory;
    Index bytes;
    std::shared_ptr<Event> arrived;
    Copy remainder;  // what the CPU has to do then
  };
  struct Staging {
    std::deque<Staged> chunks;
    Index bytes = 0;
  };

  void open(Queue& first);
  void open_kernels();
  template <class Enqueue>
  void enqueue(Queue& queue, Step step, const Enqueue& work);
  void transfer(Queue& queue, const char* name, const Copy& copy);
  void trace(const Step& step) const;
  Staged& stage(Staging& staging, Index bytes);
  void settle(Staging& staging, Index most_bytes);

  Accelerator& device_;
  Cpu& cpu_;
  const Location location_;
  const Monitor& monitor_;
  std::vector<std::shared_ptr<void>> memory_;
  std::vector<std::unique_ptr<Series>> series_;
  Staging going_, coming_;
  Batch open_;
  std::deque<Batch> batches_;
  std::shared_ptr<Event> last_end_;
  std::shared_ptr<Event> anchor_;  // ties the device's clock to the host's
  Clock::time_point anchor_time_;
  bool uploaded_ = false;  // since the last launch
  bool launched_ = false;  // since the last download
  DeviceReport report_;
  // Last, so that they are drained before any memory above is freed.
  std::shared_ptr<Queue> uploads_, kernels_, other_kernels_, downloads_;
};

/// Copies between any two memories, waits, and adds the bytes moved to the report.
void copy_and_wait(Runtime& runtime, const Monitor& monitor, const Copy& copy, Location to, Location from,
                   Report& report);

}  // namespace yoke::detail
