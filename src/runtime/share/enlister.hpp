// `automatic` for shared work. There is no model of a user's bodies, and none is needed: the CPU starts, its
// rate shows how long the rest would take, and the GPUs are called in if that is long enough.
#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "runtime/share/feeder.hpp"

namespace yoke::detail {

class Enlister {
 public:
  explicit Enlister(const Sharing& sharing) : sharing_(sharing) {}

  /// Any thread may ask, after a chunk. It answers true once at most, when the GPUs are ready to join.
  bool wants_gpus();

  /// Once the work is done.
  std::string conclude();

 private:
  struct Mark {
    double seconds = 0, part_left = 1;
  };

  bool decide();
  double seconds_left(double elapsed);
  bool is_bound_by_memory(double total_seconds) const;

  const Sharing& sharing_;
  const Stopwatch stopwatch_;
  std::atomic<bool> settled_ = false;
  std::mutex mutex_;  // guards the rest
  double next_look_ = 0;
  Mark older_, newer_;
  bool starting_ = false;
  bool could_gain_ = false;
  std::string reason_ = "the CPU finishes before a GPU could start";
};

}  // namespace yoke::detail
