// A graph as it was built: its tasks, its arrays, and the values that they pass through.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "yoke/runtime/graph.hpp"

namespace yoke::detail {

/// The number of a task, an array or a value.
using Id = std::size_t;
inline constexpr Id nobody = ~Id{0};

struct Array {
  void* data;  ///< Null for a temporary.
  Index bytes;
  Location home;
  bool is_temporary;
  Id latest = nobody;  ///< Its last value. A temporary has none until it is written.
};

/// An array's contents from one write to the next.
struct Value {
  Id array;
  Id writer;  ///< Nobody, for what the caller's array holds at the start.
  std::vector<Id> readers{};
};

/// One of a task's arrays.
struct Touch {
  RawUse use;
  Id in = nobody, out = nobody;  ///< The values read and written.
};

struct TaskRecord {
  Work work;
  RawBodies bodies;
  std::optional<double> cpu_seconds, gpu_seconds;
  std::optional<Location> only_gpu;
  std::vector<Touch> touches{};
  Index predecessors = 0;
  std::vector<Id> successors{};
};

struct Tasks {
  /// Whether a value is one that the caller gets.
  bool is_result(Id value) const {
    const Array& array = arrays[values[value].array];
    return !array.is_temporary && array.latest == value;
  }
  Index bytes(Id value) const { return arrays[values[value].array].bytes; }

  std::vector<TaskRecord> list;
  std::vector<Array> arrays;
  std::vector<Value> values;
  std::map<std::pair<int, const char*>, Id> addresses;  ///< The caller's arrays, by their GPU and first byte.
};

GraphResult run_graph(const Context& context, const Tasks& tasks);

}  // namespace yoke::detail
