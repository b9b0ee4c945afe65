// Building a graph: checks a task, and derives what it must wait for from the arrays that it uses.
#include <fmt/format.h>

#include <cmath>
#include <random>
#include <set>

#include "runtime/graph/tasks.hpp"
#include "runtime/work_checks.hpp"
#include "yoke/core/math.hpp"

namespace yoke {
namespace detail {
namespace {

using Addresses = decltype(Tasks::addresses);

Addresses::key_type address_of(const RawUse& use) {
  return {use.location.gpu_index(), static_cast<const char*>(use.data)};
}

// Checks a task's arrays against the graph's and each other, and numbers them. It changes nothing.
class ArrayFinder {
 public:
  ArrayFinder(const std::string& where, const Tasks& tasks, Index graph)
      : where_(where), tasks_(tasks), graph_(graph) {}

  Id find(const Work& work, std::size_t number, const RawUse& use) {
    check_array(where_, work, number, use);
    const auto refuse = [&](const char* why) {
      throw Error(fmt::format("{}: array {} {}", where_, number, why));
    };
    if (use.access == Access::merge) refuse("is a merges(), which only share takes");
    if (use.access == Access::write && use.layout) {
      const Interval written = (*use.layout)({0, work.items});
      if (written.first > 0 || written.end < use.size) refuse("is only partly written; use updates");
    }
    Id id = static_cast<Id>(use.temporary);
    if (use.temporary < 0) {
      id = locate(use);
      if (id == nobody) refuse("overlaps another array of the graph without being the same");
    } else if (use.graph != graph_) {
      refuse("is a Temporary of another graph");
    } else if (use.is_read() && tasks_.arrays[id].latest == nobody) {
      refuse("is a Temporary that no earlier task writes");
    }
    const auto [earlier, is_new] = written_.try_emplace(id, use.is_written());
    if (!is_new && (earlier->second || use.is_written()))
      refuse("is given twice, and written; to work in place, use updates");
    return id;
  }

  std::vector<Array> added;
  Addresses added_addresses;

 private:
  const Array& array(Id id) const {
    return id < tasks_.arrays.size() ? tasks_.arrays[id] : added[id - tasks_.arrays.size()];
  }

  Id locate(const RawUse& use) {
    const Index bytes = use.size * use.element_bytes;
    const auto [gpu, first] = address_of(use);
    for (const Addresses* known : {&tasks_.addresses, &std::as_const(added_addresses)}) {
      auto before_end = known->lower_bound({gpu, first + bytes});
      if (bytes == 0 || before_end == known->begin()) continue;
      const auto& [address, id] = *--before_end;
      if (address.first != gpu || !std::less<>()(first, address.second + array(id).bytes)) continue;
      return address.second == first && array(id).bytes == bytes ? id : nobody;
    }
    const Id id = tasks_.arrays.size() + added.size();
    added.push_back({use.data, bytes, use.location, false});
    if (bytes > 0) added_addresses[address_of(use)] = id;
    return id;
  }

  const std::string& where_;
  const Tasks& tasks_;
  const Index graph_;
  std::map<Id, bool> written_;
};

Id add_value(Tasks& tasks, Id array, Id writer) {
  tasks.values.push_back({array, writer});
  return tasks.arrays[array].latest = tasks.values.size() - 1;
}

// A reader follows the last writer. A writer follows it too, and all its readers.
Touch touch(Tasks& tasks, Id task, Id array, const RawUse& use, std::set<Id>& predecessors) {
  if (tasks.arrays[array].latest == nobody && !tasks.arrays[array].is_temporary)
    add_value(tasks, array, nobody);
  Touch touch{use};
  if (const Id old = tasks.arrays[array].latest; old != nobody) {
    Value& value = tasks.values[old];
    predecessors.insert(value.writer);
    if (use.is_written()) predecessors.insert(value.readers.begin(), value.readers.end());
    if (use.is_read()) {
      touch.in = old;
      value.readers.push_back(task);
    }
  }
  if (use.is_written()) touch.out = add_value(tasks, array, task);
  return touch;
}

}  // namespace
}  // namespace detail

// The serial number tells this graph's handles from those of others, with no global counter.
Graph::Graph()
    : serial_(Index{std::random_device()()} << 16 ^ std::random_device()()),
      tasks_(std::make_unique<detail::Tasks>()) {}
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

Index Graph::add_temporary(Index size, Index element_bytes) {
  if (size < 0 || size > highest<Index> / 4 / element_bytes) {
    throw Error(fmt::format("a Temporary cannot have {} elements", size));
  }
  tasks_->arrays.push_back({nullptr, size * element_bytes, Location::host(), true});
  return std::ssize(tasks_->arrays) - 1;
}

Task Graph::add_task(Work work, const std::vector<detail::RawUse>& uses, detail::RawBodies bodies,
                     const TaskOptions& options) {
  using detail::Id;
  detail::Tasks& tasks = *tasks_;
  const std::string where = "task '" + work.name + "'";
  check_work(where, work, bodies);
  for (const double guess : {options.cpu_seconds.value_or(0), options.gpu_seconds.value_or(0)}) {
    if (!std::isfinite(guess) || guess < 0)
      throw Error(fmt::format("{}: it cannot take {} seconds", where, guess));
  }
  if (options.only_gpu && options.only_gpu->is_host()) throw Error(where + ": only_gpu must name a GPU");
  std::set<Id> predecessors;
  for (const Task& earlier : options.after) {
    if (earlier.graph_ != serial_) throw Error(where + ": it comes after a task of another graph");
    predecessors.insert(static_cast<Id>(earlier.number_));
  }
  detail::ArrayFinder finder(where, tasks, serial_);
  std::vector<Id> arrays(uses.size());
  for (std::size_t k = 0; k < uses.size(); ++k) arrays[k] = finder.find(work, k, uses[k]);

  tasks.arrays.insert(tasks.arrays.end(), finder.added.begin(), finder.added.end());
  tasks.addresses.merge(finder.added_addresses);
  const Id id = tasks.list.size();
  detail::TaskRecord task{std::move(work), std::move(bodies), options.cpu_seconds, options.gpu_seconds,
                          options.only_gpu};
  for (std::size_t k = 0; k < uses.size(); ++k)
    task.touches.push_back(detail::touch(tasks, id, arrays[k], uses[k], predecessors));
  predecessors.erase(detail::nobody);
  task.predecessors = std::ssize(predecessors);
  for (const Id earlier : predecessors) tasks.list[earlier].successors.push_back(id);
  tasks.list.push_back(std::move(task));
  return {serial_, static_cast<Index>(id)};
}

GraphResult Graph::run(const Context& context) const { return run_graph(context, *tasks_); }

}  // namespace yoke
