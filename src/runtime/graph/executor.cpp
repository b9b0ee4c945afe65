#include "runtime/graph/executor.hpp"

#include "runtime/bodies.hpp"
#include "runtime/share/cpu_crew.hpp"
#include "runtime/waiting.hpp"
#include "runtime/work_checks.hpp"

namespace yoke::detail {
namespace {

std::vector<RawSlice> slices_of(const TaskRecord& task, const Store::Binding& binding, Interval chunk) {
  std::vector<RawSlice> slices(task.touches.size());
  for (std::size_t k = 0; k < slices.size(); ++k)
    slices[k] = slice_of(task.touches[k].use, binding.memory[k].get(), chunk);
  return slices;
}

}  // namespace

Executor::Executor(Runtime& runtime, Monitor& monitor, const Tasks& tasks, Store& store, Placer& placer,
                   GraphResult& result, std::function<bool()> wants_accelerators)
    : runtime_(runtime),
      monitor_(monitor),
      tasks_(tasks),
      store_(store),
      placer_(placer),
      result_(result),
      wants_accelerators_(std::move(wants_accelerators)) {}

std::optional<DeviceError> Executor::run() {
  helpers_.emplace(runtime_.cpu(), [this] { guard([this] { take_cpu_tasks(false); }); });
  guard([this] {
    {
      const std::scoped_lock lock(mutex_);
      dispatch();
    }
    take_cpu_tasks(true);
  });
  // Now that it is over, nothing is dispatched, so no more threads start.
  for (auto& [gpu, line] : lines_) {
    if (line.thread.joinable()) line.thread.join();
  }
  if (starter_.joinable()) starter_.join();
  helpers_.reset();
  error_.rethrow();
  return failure_;
}

double Executor::run_body(Runtime& runtime, Monitor& monitor, const TaskRecord& task,
                          const Store::Binding& binding, bool is_progress, const Invite& invite,
                          const std::atomic<bool>* has_lines) {
  Dealer dealer(task.work);
  CpuCrew crew{runtime.cpu(), dealer, monitor, task.work.name.c_str(), [&](Interval chunk) {
                 task.bodies.cpu({chunk, nullptr}, slices_of(task, binding, chunk).data());
               }};
  crew.after_chunk = [&](Interval chunk) {
    if (is_progress)
      monitor.advance_by(static_cast<double>(chunk.size()) / static_cast<double>(task.work.items));
    // With every core busy, an accelerator's thread would wait milliseconds for one. Without such a thread,
    // this would only give the core to another program.
    if (has_lines != nullptr && *has_lines) std::this_thread::yield();
  };
  crew.invite = invite;
  crew.run();
  return crew.tally.thread_seconds;
}

// Under the lock.
void Executor::dispatch() {
  if (is_over()) return stop();
  if (wants_accelerators_ && wants_accelerators_()) start_accelerators();
  for (const auto [task, place] : placer_.place(monitor_.seconds())) {
    if (place.is_host()) {
      cpu_tasks_.push_back(task);
      if (std::exchange(caller_is_idle_, false)) {
        caller_wakes_.notify_one();
      } else {
        helpers_->call(1);
      }
      continue;
    }
    Line& line = lines_[place.gpu_index()];
    line.tasks.push_back(task);
    line.changed.notify_one();
    if (!line.thread.joinable()) {
      has_lines_ = true;
      line.thread = std::jthread([this, where = place, &line] { guard([&] { feed(where, line); }); });
    }
  }
}

// Under the lock.
void Executor::start_accelerators() {
  wants_accelerators_ = nullptr;
  const auto use_them = [this] {
    placer_.use_accelerators(static_cast<int>(runtime_.accelerators().list.size()));
  };
  if (runtime_.accelerators_ready()) return use_them();
  placer_.expect_accelerator(monitor_.seconds() + runtime_.start_seconds());
  runtime_.start_in_background();
  starter_ = std::jthread([this, use_them] {
    guard([&] {
      wait_until([&] {
        monitor_.check();
        const std::scoped_lock lock(mutex_);
        if (is_over() || !runtime_.accelerators_ready()) return is_over();
        use_them();
        dispatch();
        return true;
      });
    });
  });
}

// Under the lock.
void Executor::stop() {
  stopped_ = true;
  caller_wakes_.notify_one();
  for (auto& [gpu, line] : lines_) line.changed.notify_one();
}

// Runs a step in which a DeviceError is an accelerator's own, and not thrown by a CPU body.
template <class Step>
bool Executor::on_device(const Step& step) {
  try {
    step();
    return true;
  } catch (const DeviceError& error) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = error;
    stop();
    return false;
  }
}

void Executor::guard(const std::function<void()>& work) {
  error_.guard(work);
  if (!error_) return;
  const std::scoped_lock lock(mutex_);
  stop();
}

void Executor::take_cpu_tasks(bool stays) {
  std::unique_lock lock(mutex_);
  while (!is_over()) {
    if (cpu_tasks_.empty()) {
      if (!stays) return;
      const std::function<void()> join = std::exchange(invitation_, nullptr);
      caller_is_idle_ = !join;
      if (join) {
        lock.unlock();
        join();
        lock.lock();
      } else {
        caller_wakes_.wait(lock);
      }
      continue;
    }
    const Id task = cpu_tasks_.front();
    cpu_tasks_.pop_front();
    caller_is_idle_ &= !stays;
    lock.unlock();
    run_on_cpu(task, stays);
    lock.lock();
  }
}

void Executor::run_on_cpu(Id task, bool is_caller) {
  const double start = monitor_.seconds();
  std::optional<Store::Binding> binding;
  if (!on_device([&] { binding = store_.bind_on_host(task); })) return;
  const Invite invite_caller = [this](std::function<void()> join) {
    const std::scoped_lock lock(mutex_);
    invitation_ = std::move(join);
    caller_wakes_.notify_one();
  };
  const double seconds = run_body(runtime_, monitor_, tasks_.list[task], *binding, true,
                                  is_caller ? Invite() : invite_caller, &has_lines_);
  complete(*binding, start, seconds, is_caller);
}

void Executor::feed(Location place, Line& line) {
  std::deque<Flight> flights;  // before the channel, whose work must end before their memory is freed
  std::optional<Channel> channel;
  Stopwatch waiting;
  for (bool working = true; working;) {
    std::optional<Channel::Times> times;
    working = on_device([&] {
      if (!channel) channel.emplace(runtime_, place, monitor_);
      times = channel->try_retire();
      if (times) return;
      monitor_.check();
      if (const auto task =
              next_for(line, flights.empty() ? std::nullopt : std::optional(waiting.seconds()))) {
        launch(flights.emplace_back(Flight{{*task, place}, monitor_.seconds()}), *channel);
        waiting = {};
      }
    });
    if (working && times) {
      complete(flights.front().binding, flights.front().start, times->body_seconds, false);
      flights.pop_front();
      waiting = {};
    }
    const std::scoped_lock lock(mutex_);
    working = !is_over();
  }
  const std::scoped_lock lock(mutex_);
  if (channel) add_part(result_.report, channel->report());
}

// With tasks in flight, which cannot wake this thread, it only naps.
std::optional<Id> Executor::next_for(Line& line, std::optional<double> waited) {
  std::unique_lock lock(mutex_);
  const auto woken = [&] { return is_over() || !line.tasks.empty(); };
  if (waited) {
    line.changed.wait_for(lock, nap_after(*waited), woken);
  } else {
    line.changed.wait(lock, woken);
  }
  if (is_over() || line.tasks.empty()) return std::nullopt;
  const Id task = line.tasks.front();
  line.tasks.pop_front();
  return task;
}

void Executor::launch(Flight& flight, Channel& channel) {
  const TaskRecord& task = tasks_.list[flight.binding.task];
  store_.bind(flight.binding, channel);
  if (task.work.items > 0) {
    channel.invoke(task.work.name.c_str(), task.work.items,
                   [&body = accelerator_body(runtime_, task.bodies), items = task.work.items,
                    location = channel.location(),
                    slices = slices_of(task, flight.binding, {0, task.work.items})](Stream stream) {
                     body({{0, items}, stream, location}, slices.data());
                   });
  }
  store_.download(flight.binding, channel);
  channel.submit();
}

void Executor::complete(const Store::Binding& binding, double start, double body_seconds, bool is_caller) {
  Estimates(runtime_).learn(tasks_.list[binding.task], binding.place, body_seconds);
  store_.finish(binding);
  DeviceReport part = runtime_.empty_report(binding.place);
  part.work = 1;
  if (binding.place.is_host()) part.busy_seconds = body_seconds / runtime_.cpu().threads();
  {
    const std::scoped_lock lock(mutex_);
    result_.tasks[binding.task] = {part.kind, part.index, start, monitor_.seconds()};
    add_part(result_.report, part);
    placer_.finish(binding.task);
    caller_is_idle_ |= is_caller && cpu_tasks_.empty();
    dispatch();
  }
  const bool has_advanced = binding.place.is_host() && tasks_.list[binding.task].work.items > 0;
  monitor_.advance(has_advanced ? 0 : 1);
}

}  // namespace yoke::detail
