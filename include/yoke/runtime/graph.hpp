// yoke::Graph: tasks that depend on each other, each placed on the device where it should finish first.
// docs/graphs.md is the guide.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "yoke/runtime/context.hpp"
#include "yoke/runtime/each_item.hpp"
#include "yoke/runtime/uses.hpp"

namespace yoke {

namespace detail {
struct Tasks;
}

/// A task of one graph.
class Task {
 public:
  /// Tasks count from 0, in the order in which they were added.
  Index number() const { return number_; }

 private:
  friend class Graph;
  Task(Index graph, Index number) : graph_(graph), number_(number) {}

  Index graph_, number_;
};

struct TaskOptions {
  std::vector<Task> after{};  ///< What it waits for, beyond those that its arrays imply.
  /// Guesses at its time on one CPU thread and on a GPU. They count until tasks of its name have been timed.
  std::optional<double> cpu_seconds{};
  std::optional<double> gpu_seconds{};
  /// The one GPU that may run it, for a body that uses memory there which is not among its arrays.
  std::optional<Location> only_gpu{};
};

/// Where and when a task ran. The times count from the start of the run, and include its transfers.
struct TaskReport {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;
  double start_seconds = 0;
  double end_seconds = 0;
};

struct GraphResult {
  std::vector<TaskReport> tasks;  ///< By `Task::number`.
  Report report;
};

/// The result is that of running the tasks one after another, in the order in which they were added.
class Graph {
 public:
  Graph();
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  template <class T>
  Temporary<T> temporary(Index size) {
    return {serial_, add_temporary(size, sizeof(T)), size};
  }

  /// A GPU body is called once, with all the items. The CPU's threads share them in chunks.
  /// Throws Error, and adds nothing, for an array that overlaps another without being the same, or a
  /// Temporary that is read before it is written.
  template <class... Elements>
  Task add(Work work, const Uses<Elements...>& uses, std::type_identity_t<Bodies<Elements...>> bodies,
           const TaskOptions& options = {}) {
    return add_task(std::move(work), uses.list, detail::erase(std::move(bodies)), options);
  }

  /// Runs every task, and leaves each of the caller's arrays with its last value. A graph may be run again.
  /// Throws DeviceError if a device that it needs is missing or fails, and whatever a body throws.
  GraphResult run(const Context& context) const;

 private:
  Index add_temporary(Index size, Index element_bytes);
  Task add_task(Work work, const std::vector<detail::RawUse>& uses, detail::RawBodies bodies,
                const TaskOptions& options);

  Index serial_;
  std::unique_ptr<detail::Tasks> tasks_;
};

}  // namespace yoke
