// The test device: an Accelerator whose queues are threads and whose kernels are the CPU's.
//
// It is stricter than a GPU. Fresh memory holds junk, a copy that fails leaves junk, and one that strays from
// the device's own blocks and its page-locked ones is an error.
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <new>
#include <thread>

#include "runtime/accelerator.hpp"
#include "runtime/stopwatch.hpp"

namespace yoke::detail {
namespace {

constexpr int junk = 0xA5;

// Blocks of host memory that remember their bounds.
class Blocks {
 public:
  void* allocate(Index bytes) {
    void* block = ::operator new(static_cast<std::size_t>(bytes), alignment, std::nothrow);
    if (block == nullptr) return nullptr;
    std::memset(block, junk, static_cast<std::size_t>(bytes));
    const std::scoped_lock lock(mutex_);
    sizes_[static_cast<const char*>(block)] = bytes;
    return block;
  }

  void release(void* block) {
    const std::scoped_lock lock(mutex_);
    sizes_.erase(static_cast<const char*>(block));
    ::operator delete(block, alignment);
  }

  bool holds(const void* memory, Index bytes) {
    const std::scoped_lock lock(mutex_);
    const auto* first = static_cast<const char*>(memory);
    auto found = sizes_.upper_bound(first);
    if (found == sizes_.begin()) return false;
    --found;
    return !std::less<>()(found->first + found->second, first + bytes);
  }

 private:
  static constexpr std::align_val_t alignment{256};
  std::mutex mutex_;
  std::map<const char*, Index> sizes_;
};

// What a device's queues share.
struct State {
  TestDevice options;
  Blocks memory, page_locked;
  std::atomic<Index> operations = 0, allocations = 0;
};

MemoryPool::Source source(const std::shared_ptr<State>& state, Blocks& blocks) {
  return {[state, &blocks](Index bytes) {
            const Index number = state->allocations++;
            return state->options.full_at && number >= *state->options.full_at ? nullptr
                                                                               : blocks.allocate(bytes);
          },
          [state, &blocks](void* block) { blocks.release(block); }};
}

class TestEvent final : public Event {
 public:
  struct Outcome {
    Clock::time_point time;
    std::exception_ptr failure;  // of work before the event
  };

  bool reached() override {
    if (outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    wait();
    return true;
  }
  void wait() override {
    if (const std::exception_ptr failure = outcome().failure) std::rethrow_exception(failure);
  }
  double seconds_since(const Event& earlier) const override {
    return seconds_between(static_cast<const TestEvent&>(earlier).outcome().time, outcome().time);
  }

  void reach(const std::exception_ptr& failure) { promise_.set_value({Clock::now(), failure}); }
  /// Waits.
  Outcome outcome() const { return std::shared_future(outcome_).get(); }

 private:
  std::promise<Outcome> promise_;
  std::shared_future<Outcome> outcome_ = promise_.get_future();
};

class TestSeries final : public Series {
 public:
  explicit TestSeries(std::function<void()> launch) : launch_(std::move(launch)) {}
  void launch() override { launch_(); }

 private:
  std::function<void()> launch_;
};

class TestQueue final : public Queue {
 public:
  explicit TestQueue(std::shared_ptr<State> state) : state_(std::move(state)) {}

  void copy(const Copy& copy) override {
    const auto side = [&](Blocks& blocks, const void* memory, Index pitch) {
      return blocks.holds(memory, (copy.rows - 1) * pitch + copy.width);
    };
    const bool to_device = side(state_->memory, copy.to, copy.to_pitch);
    const bool from_device = side(state_->memory, copy.from, copy.from_pitch);
    if (!(to_device || from_device) || !(to_device || side(state_->page_locked, copy.to, copy.to_pitch)) ||
        !(from_device || side(state_->page_locked, copy.from, copy.from_pitch))) {
      throw DeviceError("the test device was asked to copy memory that it cannot reach");
    }
    operate([copy] { copy.run(); },
            [copy] {
              copy.split(copy.width, [](const Copy& row) {
                std::memset(row.to, junk, static_cast<std::size_t>(row.width));
              });
            });
  }

  void zero(void* memory, Index bytes) override {
    post([=] { std::memset(memory, 0, static_cast<std::size_t>(bytes)); });
  }

  void launch(const Launch& launch) override { operate(bind(launch)); }

  std::unique_ptr<Series> prepare(std::span<const Launch> launches) override {
    std::vector<std::function<void()>> calls;
    for (const Launch& each : launches) calls.push_back(bind(each));
    return std::make_unique<TestSeries>([this, calls] {
      operate([calls] {
        for (const auto& call : calls) call();
      });
    });
  }

  void invoke(std::function<void(Stream)> body) override {
    operate([body = std::move(body)] { body(nullptr); });
  }

  std::shared_ptr<Event> record() override {
    auto event = std::make_shared<TestEvent>();
    post([this, event] { event->reach(failure_); });
    return event;
  }

  void follow(const std::shared_ptr<Event>& event) override {
    post([this, event] {
      const std::exception_ptr other = static_cast<const TestEvent&>(*event).outcome().failure;
      if (!failure_) failure_ = other;
    });
  }

  void drain() noexcept override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return work_.empty(); });
    failure_ = nullptr;
  }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  static std::vector<Line> held(const void* argument, Index bytes) {
    std::vector<Line> lines(static_cast<std::size_t>(bytes) / sizeof(Line) + 1);
    std::memcpy(lines.data(), argument, static_cast<std::size_t>(bytes));
    return lines;
  }

  static std::function<void()> bind(const Launch& launch) {
    const auto kernel = reinterpret_cast<void (*)(const void*, const void*)>(const_cast<void*>(launch.entry));
    return [kernel, tile = held(launch.tile, launch.tile_bytes),
            program = held(launch.program, launch.program_bytes)] { kernel(tile.data(), program.data()); };
  }

  // Work that counts, takes the delay, and is skipped after a failure. If it fails itself, `spoil` runs.
  void operate(std::function<void()> work, std::function<void()> spoil = [] {}) {
    const TestDevice& options = state_->options;
    const Index number = state_->operations++;
    const bool fails =
        number == options.fail_at || (options.stays_failed && options.fail_at && number > *options.fail_at);
    post([this, fails, work = std::move(work), spoil = std::move(spoil)] {
      if (failure_) return;
      std::this_thread::sleep_for(state_->options.delay);
      try {
        if (!fails) return work();
        spoil();
        throw DeviceError("the test device failed, as it was told to");
      } catch (...) {
        failure_ = std::current_exception();
      }
    });
  }

  void post(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    work_.push_back(std::move(work));
    changed_.notify_all();
  }

  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !work_.empty(); })) {
      std::function<void()> work = std::move(work_.front());
      lock.unlock();
      work();
      work = nullptr;  // what it holds is gone before `drain` returns
      lock.lock();
      work_.pop_front();
      changed_.notify_all();
    }
  }

  std::shared_ptr<State> state_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::function<void()>> work_;
  std::exception_ptr failure_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

class TestAccelerator final : public Accelerator {
 public:
  TestAccelerator(const std::shared_ptr<State>& state, Index memory_limit)
      : Accelerator({DeviceKind::test, "test device", 1, state->options.memory_bytes, "none"}, memory_limit,
                    source(state, state->memory), source(state, state->page_locked)),
        state_(state) {}

  bool is_page_locked(const void* host_memory) override { return state_->page_locked.holds(host_memory, 1); }
  Index resident_blocks(const void* /*entry*/, int /*threads*/) override { return 1; }

 private:
  Index free_memory() override { return info().memory_bytes; }  // the pool's limit counts what is taken
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<TestQueue>(state_); }

  std::shared_ptr<State> state_;
};

}  // namespace

std::unique_ptr<Accelerator> make_test_device(const TestDevice& options, Index memory_limit) {
  const auto state = std::make_shared<State>();
  state->options = options;
  std::this_thread::sleep_for(options.start_up);
  return std::make_unique<TestAccelerator>(state, memory_limit);
}

}  // namespace yoke::detail
