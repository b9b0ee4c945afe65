// A device with memory and queues of its own: a GPU, or the test device.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/copy.hpp"
#include "runtime/memory_pool.hpp"
#include "runtime/ranks/machine.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

/// A point in a queue. `reached` and `wait` throw if work before it failed. `wait` sleeps.
class Event {
 public:
  virtual ~Event() = default;
  virtual bool reached() = 0;
  virtual void wait() = 0;
  /// Both events must have been reached, on the same device.
  virtual double seconds_since(const Event& earlier) const = 0;
};

/// A call of a kernel that takes two arguments. They are copied before `Queue::launch` returns.
struct Launch {
  const void* entry;
  Index blocks;
  int threads;
  const void* tile;
  Index tile_bytes;
  const void* program;
  Index program_bytes;
};

/// Launches that are made ready once, and queued together many times, which is quicker than one by one.
class Series {
 public:
  virtual ~Series() = default;
  virtual void launch() = 0;
};

/// Does work in order, and behind the caller's back. The host side of a copy must be page-locked.
class Queue {
 public:
  virtual ~Queue() = default;
  virtual void copy(const Copy& copy) = 0;
  virtual void zero(void* memory, Index bytes) = 0;
  virtual void launch(const Launch& launch) = 0;
  /// For this queue, which must outlive it.
  virtual std::unique_ptr<Series> prepare(std::span<const Launch> launches) = 0;
  /// Runs a user's body. A GPU's is called at once, to put work into the stream that it is given. A test
  /// device's does the work itself, when its turn comes.
  virtual void invoke(std::function<void(Stream)> body) = 0;
  virtual std::shared_ptr<Event> record() = 0;
  /// Later work in this queue waits for the event.
  virtual void follow(const std::shared_ptr<Event>& event) = 0;
  /// Waits until the queue is empty, and forgets any failure.
  virtual void drain() noexcept = 0;
};

/// Any thread may use one.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  const DeviceInfo& info() const { return info_; }

  /// These throw DeviceError if there is no room.
  std::shared_ptr<void> allocate(Index bytes);
  std::shared_ptr<void> allocate_page_locked(Index bytes);

  /// What `allocate` could give now.
  Index available_memory();
  /// Whether a request is so small that the driver, which answers slowly, need not be asked.
  bool surely_has(Index bytes) const;
  bool has_room(Index bytes) { return surely_has(bytes) || bytes <= available_memory(); }

  /// A queue for the caller alone. Letting go of it waits for its work.
  std::shared_ptr<Queue> borrow_queue();

  virtual bool is_page_locked(const void* host_memory) = 0;
  /// How many blocks of a kernel run at once.
  virtual Index resident_blocks(const void* entry, int threads) = 0;

 protected:
  Accelerator(DeviceInfo info, Index memory_limit, MemoryPool::Source memory, MemoryPool::Source page_locked);

  virtual Index free_memory() = 0;
  virtual std::unique_ptr<Queue> make_queue() = 0;

 private:
  DeviceInfo info_;
  MemoryPool memory_, page_locked_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Queue>> idle_queues_;
};

struct Accelerators {
  std::vector<std::unique_ptr<Accelerator>> list;
  std::string problem;  ///< Why the list is empty.
};

/// These are in cuda.cpp, or in no_cuda.cpp if CUDA is not built.
bool is_built_with_cuda();
Accelerators find_gpus(const ContextOptions& options, GpuTurn turn = {});

std::unique_ptr<Accelerator> make_test_device(const TestDevice& options, Index memory_limit);

}  // namespace yoke::detail
