// Where a running graph's values are. A value travels only when a task elsewhere needs it or its room, and
// its memory is freed after its last reader.
//
// A GPU that fails takes with it the values that it alone holds. Copying every result back would cost more
// than most tasks do, so the store keeps the way to make them again: an accelerator's task *pins* its inputs
// until each of its outputs is on the host or of no more use. A pinned value keeps its host copy, or else its
// own writer stays pinned.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "runtime/channel.hpp"
#include "runtime/graph/tasks.hpp"

namespace yoke::detail {

/// Any thread may use one.
class Store {
 public:
  /// A task's memory while it runs.
  struct Binding {
    Id task;
    Location place;
    std::vector<std::shared_ptr<void>> memory{};      ///< For each of its arrays.
    std::vector<std::shared_ptr<void>> held{};        ///< Its inputs, and both ends of each upload.
    std::map<Id, std::shared_ptr<void>> downloads{};  ///< Outputs that go to the host at once.
  };

  /// `is_host_only(task)` says whether a task must run on the CPU.
  Store(Runtime& runtime, const Monitor& monitor, const Tasks& tasks,
        const std::function<bool(Id)>& is_host_only, bool recoverable);

  /// Brings the inputs to the host, and waits for them.
  Binding bind_on_host(Id task);
  /// Fills in a binding, and puts the inputs on their way. It must outlive the channel's work.
  void bind(Binding& binding, Channel& channel);
  /// After the body has been launched.
  void download(const Binding& binding, Channel& channel) const;
  /// The task has finished, with its downloads.
  void finish(const Binding& binding);

  /// The bytes that a task would have to move, before and after it, to run in a place.
  struct Traffic {
    Index before = 0, after = 0;
  };
  Traffic traffic(Id task, Location place) const;

  /// Once nothing runs: forgets all that is on accelerators, and returns the finished tasks that have to be
  /// run again, in order. Each of those is then bound by `bind_again` and ended by `finish_again`.
  std::vector<Id> abandon_accelerators();
  Binding bind_again(Id task);
  void finish_again(const Binding& binding);

  /// At the end: puts the results into the caller's arrays, and adds the bytes moved outside any task's
  /// batch.
  void conclude(Report& report);

 private:
  struct State {
    std::map<int, std::shared_ptr<void>> copies;  // by GPU; the host is -1
    Index readers_left = 0;
    Index pins = 0;
    bool counts_as_retained = false;
    bool wanted_on_host = false;
    std::mutex fetching;
  };
  enum class Stage { unpinned, running, finished };

  std::shared_ptr<void> copy_at(Id value, Location place) const;
  std::shared_ptr<void> on_host(Id value);
  std::shared_ptr<void> allocate(Id value, Location place);
  bool is_at_home(Id value, Location place) const;
  void keep(Id value, Location place, const std::shared_ptr<void>& memory);
  std::shared_ptr<void> make_room(Id value, Location place);
  bool move_one_out(Location place);
  void fetch(std::unique_lock<std::mutex>& lock, const Copy& copy, Location from);
  std::shared_ptr<void> memory_for(const Touch& touch, Location place);
  std::shared_ptr<void> room_for(Id value, Location place);
  std::shared_ptr<void> take_over(Id old, Id value, Location place);
  void evict(Id value, Location place);
  void pin_inputs(Id task);
  bool is_needed(Id value) const;
  void settle(Id task, std::vector<Id>& changed);
  void review(std::vector<Id> values);

  Runtime& runtime_;
  const Monitor& monitor_;
  const Tasks& tasks_;
  const bool recoverable_;

  mutable std::mutex mutex_;  // guards the rest, but for `fetching`
  std::deque<State> states_;
  std::map<int, std::set<Id>> residents_;  // by GPU: the values that may have a copy there
  std::vector<Id> occupants_;  // for each array, the value that the caller's memory holds or is about to
  std::vector<Stage> stages_;  // of each task
  Index retained_bytes_ = 0;   // of host memory that only pins keep
  Report moved_;
};

}  // namespace yoke::detail
