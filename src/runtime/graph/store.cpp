#include "runtime/graph/store.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

// Beyond this, or four times its own size, a result is copied back so that the pins behind it can go.
constexpr Index most_retained_bytes = Index{256} << 20;
constexpr Location host = Location::host();

// The caller's memory, as a pointer that owns nothing. That of an empty array may be null, and a copy may
// not.
std::shared_ptr<void> borrowed(void* memory) {
  return memory != nullptr ? std::shared_ptr<void>(std::shared_ptr<void>(), memory) : allocate_host(0);
}

}  // namespace

Store::Store(Runtime& runtime, const Monitor& monitor, const Tasks& tasks,
             const std::function<bool(Id)>& is_host_only, bool recoverable)
    : runtime_(runtime),
      monitor_(monitor),
      tasks_(tasks),
      recoverable_(recoverable),
      states_(tasks.values.size()),
      occupants_(tasks.arrays.size(), nobody),
      stages_(tasks.list.size(), Stage::unpinned) {
  for (Id id = 0; id < states_.size(); ++id) {
    const Value& value = tasks.values[id];
    const Array& array = tasks.arrays[value.array];
    states_[id].readers_left = std::ssize(value.readers);
    states_[id].wanted_on_host =
        (tasks.is_result(id) && array.home.is_host()) || std::ranges::any_of(value.readers, is_host_only);
    if (value.writer != nobody) continue;
    states_[id].copies[array.home.gpu_index()] = borrowed(array.data);
    occupants_[value.array] = id;
  }
}

Store::Binding Store::bind_on_host(Id task) {
  Binding binding{task, host};
  const std::vector<Touch>& touches = tasks_.list[task].touches;
  // A fetch may fail, so nothing is given up before all have arrived.
  for (const Touch& touch : touches) {
    if (touch.in != nobody) on_host(touch.in);
  }
  const std::scoped_lock lock(mutex_);
  for (const Touch& touch : touches) {
    binding.memory.push_back(memory_for(touch, host));
  }
  return binding;
}

void Store::bind(Binding& binding, Channel& channel) {
  const Location place = binding.place;
  std::unique_lock lock(mutex_);
  if (recoverable_) pin_inputs(binding.task);
  const std::vector<Touch>& touches = tasks_.list[binding.task].touches;
  for (const Touch& touch : touches) {
    if (touch.in != nobody) binding.held.push_back(copy_at(touch.in, place));  // so that it is not moved out
  }
  for (const Touch& touch : touches) {
    if (touch.in != nobody && !states_[touch.in].copies.contains(place.gpu_index())) {
      lock.unlock();
      const std::shared_ptr<void> source = binding.held.emplace_back(on_host(touch.in));
      const std::shared_ptr<void> there = binding.held.emplace_back(make_room(touch.in, place));
      channel.upload({there.get(), source.get(), tasks_.bytes(touch.in)});
      lock.lock();
      keep(touch.in, place, there);
    }
    if (touch.in == nobody && !is_at_home(touch.out, place)) {
      lock.unlock();
      binding.memory.push_back(make_room(touch.out, place));
      lock.lock();
    } else {
      binding.memory.push_back(memory_for(touch, place));
    }
    if (touch.out == nobody) continue;
    const bool is_lasting = states_[touch.out].readers_left > 0 || tasks_.is_result(touch.out);
    const bool relieves = retained_bytes_ > std::max(most_retained_bytes, 4 * tasks_.bytes(touch.out));
    if (states_[touch.out].wanted_on_host || (is_lasting && relieves)) {
      binding.downloads[touch.out] = room_for(touch.out, host);
    }
  }
}

void Store::download(const Binding& binding, Channel& channel) const {
  const std::vector<Touch>& touches = tasks_.list[binding.task].touches;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    if (const auto found = binding.downloads.find(touches[k].out); found != binding.downloads.end()) {
      channel.download({found->second.get(), binding.memory[k].get(), tasks_.bytes(found->first)});
    }
  }
}

void Store::finish(const Binding& binding) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Touch>& touches = tasks_.list[binding.task].touches;
  std::vector<Id> changed;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    if (touches[k].in != nobody) --states_[changed.emplace_back(touches[k].in)].readers_left;
    if (touches[k].out != nobody) {
      keep(changed.emplace_back(touches[k].out), binding.place, binding.memory[k]);
    }
  }
  for (const auto& [value, memory] : binding.downloads) states_[value].copies[host.gpu_index()] = memory;
  if (stages_[binding.task] == Stage::running) {
    stages_[binding.task] = Stage::finished;
    settle(binding.task, changed);
  }
  review(std::move(changed));
}

Store::Traffic Store::traffic(Id task, Location place) const {
  const std::scoped_lock lock(mutex_);
  Traffic traffic;
  for (const Touch& touch : tasks_.list[task].touches) {
    if (touch.in != nobody && !copy_at(touch.in, place)) {
      const bool is_relayed = !place.is_host() && !copy_at(touch.in, host);
      traffic.before += tasks_.bytes(touch.in) * (is_relayed ? 2 : 1);
    }
    if (touch.out == nobody) continue;
    const bool belongs_elsewhere =
        tasks_.is_result(touch.out) && tasks_.arrays[tasks_.values[touch.out].array].home != place;
    if (belongs_elsewhere || (states_[touch.out].wanted_on_host && !place.is_host()))
      traffic.after += tasks_.bytes(touch.out);
  }
  return traffic;
}

std::vector<Id> Store::abandon_accelerators() {
  const std::scoped_lock lock(mutex_);
  for (State& state : states_)
    std::erase_if(state.copies, [](const auto& copy) { return copy.first != host.gpu_index(); });
  std::vector<Id> lost;
  for (Id task = 0; task < stages_.size(); ++task) {
    if (stages_[task] == Stage::finished) lost.push_back(task);
  }
  return lost;
}

// Everything goes to fresh memory: the caller's may hold a later value.
Store::Binding Store::bind_again(Id task) {
  const std::scoped_lock lock(mutex_);
  Binding binding{task, host};
  for (const Touch& touch : tasks_.list[task].touches) {
    const std::shared_ptr<void> memory =
        touch.out != nobody ? allocate(touch.out, host) : copy_at(touch.in, host);
    if (touch.in != nobody && touch.out != nobody) {
      runtime_.cpu().copy({memory.get(), copy_at(touch.in, host).get(), tasks_.bytes(touch.in)});
    }
    binding.memory.push_back(memory);
  }
  return binding;
}

void Store::finish_again(const Binding& binding) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Touch>& touches = tasks_.list[binding.task].touches;
  std::vector<Id> changed;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    if (touches[k].out == nobody) continue;
    states_[changed.emplace_back(touches[k].out)].copies.try_emplace(host.gpu_index(), binding.memory[k]);
  }
  review(std::move(changed));
}

void Store::conclude(Report& report) {
  for (const Array& array : tasks_.arrays) {
    if (array.is_temporary || array.bytes == 0) continue;
    const State& state = states_[array.latest];
    const auto at_home = state.copies.find(array.home.gpu_index());
    if (at_home != state.copies.end() && at_home->second.get() == array.data) continue;
    const auto& [gpu, memory] = *state.copies.begin();
    copy_and_wait(runtime_, monitor_, {array.data, memory.get(), array.bytes}, array.home,
                  gpu < 0 ? host : Location::gpu(gpu), moved_);
  }
  for (const DeviceReport& part : moved_.devices) add_part(report, part);
}

std::shared_ptr<void> Store::copy_at(Id value, Location place) const {
  const auto found = states_[value].copies.find(place.gpu_index());
  return found == states_[value].copies.end() ? nullptr : found->second;
}

// A value that is not on the host has one copy only, where it was made, and that one is complete.
std::shared_ptr<void> Store::on_host(Id value) {
  State& state = states_[value];
  const std::scoped_lock fetching(state.fetching);
  std::unique_lock lock(mutex_);
  if (state.copies.contains(host.gpu_index())) return copy_at(value, host);
  const auto [gpu, source] = *state.copies.begin();
  std::shared_ptr<void> target = room_for(value, host);
  fetch(lock, {target.get(), source.get(), tasks_.bytes(value)}, Location::gpu(gpu));
  state.copies[host.gpu_index()] = target;
  review({value});
  return target;
}

std::shared_ptr<void> Store::allocate(Id value, Location place) {
  const Index bytes = tasks_.bytes(value);
  return place.is_host() ? allocate_host(bytes) : runtime_.owner(place).allocate(bytes);
}

bool Store::is_at_home(Id value, Location place) const {
  const Array& array = tasks_.arrays[tasks_.values[value].array];
  return !array.is_temporary && array.home == place;
}

void Store::keep(Id value, Location place, const std::shared_ptr<void>& memory) {
  states_[value].copies[place.gpu_index()] = memory;
  if (!place.is_host()) residents_[place.gpu_index()].insert(value);
}

// An accelerator's memory, for which other values may have to go.
std::shared_ptr<void> Store::make_room(Id value, Location place) {
  for (;;) {
    try {
      return allocate(value, place);
    } catch (const DeviceError&) {
      if (!move_one_out(place)) throw;
    }
  }
}

// Of the values that no task is using, the latest, which should be the last one needed. It goes to memory of
// its own, since a task elsewhere may start to update the caller's meanwhile.
bool Store::move_one_out(Location place) {
  std::unique_lock lock(mutex_);
  std::set<Id>& residents = residents_[place.gpu_index()];
  std::erase_if(residents, [&](Id value) { return !states_[value].copies.contains(place.gpu_index()); });
  const auto is_idle = [&](Id value) { return states_[value].copies.at(place.gpu_index()).use_count() == 1; };
  const auto found = std::ranges::find_if(residents.rbegin(), residents.rend(), is_idle);
  if (found == residents.rend()) return false;
  const Id value = *found;
  if (!copy_at(value, host)) {
    const std::shared_ptr<void> source = copy_at(value, place);
    const std::shared_ptr<void> target = allocate(value, host);
    fetch(lock, {target.get(), source.get(), tasks_.bytes(value)}, place);
    states_[value].copies.try_emplace(host.gpu_index(), target);
  }
  states_[value].copies.erase(place.gpu_index());
  review({value});
  return true;
}

// Copies to the host, without the lock.
void Store::fetch(std::unique_lock<std::mutex>& lock, const Copy& copy, Location from) {
  lock.unlock();
  Report moved;
  copy_and_wait(runtime_, monitor_, copy, host, from, moved);
  lock.lock();
  moved_ += moved;
}

std::shared_ptr<void> Store::memory_for(const Touch& touch, Location place) {
  if (touch.out == nobody) return copy_at(touch.in, place);
  return touch.in != nobody ? take_over(touch.in, touch.out, place) : room_for(touch.out, place);
}

// The caller's own memory, if it is there. By now, all that read the array's earlier values have started.
std::shared_ptr<void> Store::room_for(Id value, Location place) {
  const Id id = tasks_.values[value].array;
  const Array& array = tasks_.arrays[id];
  if (!is_at_home(value, place)) return allocate(value, place);
  const Id old = std::exchange(occupants_[id], value);
  if (old != value && copy_at(old, place).get() == array.data) evict(old, place);
  return borrowed(array.data);
}

// An update works in its input's memory.
std::shared_ptr<void> Store::take_over(Id old, Id value, Location place) {
  std::shared_ptr<void> memory = copy_at(old, place);
  evict(old, place);
  const Id array = tasks_.values[value].array;
  if (occupants_[array] == old && memory.get() == tasks_.arrays[array].data) occupants_[array] = value;
  return memory;
}

// A copy is about to be overwritten.
void Store::evict(Id value, Location place) {
  State& state = states_[value];
  if (!place.is_host() || state.pins == 0) {
    state.copies.erase(place.gpu_index());
    return;
  }
  const std::shared_ptr<void> saved = allocate(value, host);
  runtime_.cpu().copy({saved.get(), copy_at(value, host).get(), tasks_.bytes(value)});
  state.copies[host.gpu_index()] = saved;
}

void Store::pin_inputs(Id task) {
  stages_[task] = Stage::running;
  for (const Touch& touch : tasks_.list[task].touches) {
    if (touch.in == nobody) continue;
    State& state = states_[touch.in];
    if (state.pins++ > 0 || tasks_.is_result(touch.in) || !copy_at(touch.in, host)) continue;
    state.counts_as_retained = true;
    retained_bytes_ += tasks_.bytes(touch.in);
  }
}

bool Store::is_needed(Id value) const {
  return states_[value].readers_left > 0 || states_[value].pins > 0 || tasks_.is_result(value);
}

// Takes away a finished task's pins, if nothing that it made can still be lost.
void Store::settle(Id task, std::vector<Id>& changed) {
  if (task == nobody || stages_[task] != Stage::finished) return;
  const std::vector<Touch>& touches = tasks_.list[task].touches;
  const auto can_be_lost = [this](const Touch& touch) {
    return touch.out != nobody && is_needed(touch.out) &&
           !states_[touch.out].copies.contains(host.gpu_index());
  };
  if (std::ranges::any_of(touches, can_be_lost)) return;
  stages_[task] = Stage::unpinned;
  for (const Touch& touch : touches) {
    if (touch.in == nobody) continue;
    State& state = states_[changed.emplace_back(touch.in)];
    if (--state.pins == 0 && std::exchange(state.counts_as_retained, false))
      retained_bytes_ -= tasks_.bytes(touch.in);
  }
}

// Frees what these values no longer need, and whatever that lets go in turn.
void Store::review(std::vector<Id> values) {
  while (!values.empty()) {
    const Id value = values.back();
    values.pop_back();
    State& state = states_[value];
    const bool keeps_host_copy = is_needed(value);
    const bool is_home = tasks_.arrays[tasks_.values[value].array].home.is_host() && copy_at(value, host);
    const bool keeps_others = state.readers_left > 0 || (tasks_.is_result(value) && !is_home);
    std::erase_if(state.copies, [&](const auto& copy) {
      return copy.first == host.gpu_index() ? !keeps_host_copy : !keeps_others;
    });
    settle(tasks_.values[value].writer, values);
  }
}

}  // namespace yoke::detail
