#include "runtime/channel.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/wording.hpp"

namespace yoke::detail {
namespace {

// Smaller chunks spend too long in calling the threads together. More of them would leave the CPU's cache.
constexpr Index chunk_bytes = Index{8} << 20;
constexpr Index most_staged_bytes = Index{48} << 20;  // in each direction

}  // namespace

Channel::Channel(Runtime& runtime, Location location, const Monitor& monitor)
    : device_(runtime.owner(location)),
      cpu_(runtime.cpu()),
      location_(location),
      monitor_(monitor),
      report_(runtime.empty_report(location)),
      uploads_(device_.borrow_queue()),
      kernels_(device_.borrow_queue()),
      downloads_(device_.borrow_queue()) {
  if (monitor.timeline() == nullptr) return;
  anchor_ = uploads_->record();
  anchor_->wait();
  anchor_time_ = Clock::now();
}

void* Channel::allocate(Index bytes) { return memory_.emplace_back(device_.allocate(bytes)).get(); }

void Channel::release(Index kept) { memory_.resize(static_cast<std::size_t>(kept)); }

void Channel::upload(const Copy& copy) {
  if (copy.bytes() == 0) return;
  open(*uploads_);
  uploaded_ = true;
  report_.bytes_to_device += copy.bytes();
  if (device_.is_page_locked(copy.from)) return transfer(*uploads_, "upload", copy);
  copy.split(chunk_bytes, [this](const Copy& part) {
    Staged& chunk = stage(going_, part.bytes());
    monitor_.time("stage", "bytes", part.bytes(), [&] {
      cpu_.copy({chunk.memory.get(), part.from, part.width, part.rows, part.width, part.from_pitch});
    });
    transfer(*uploads_, "upload",
             {part.to, chunk.memory.get(), part.width, part.rows, part.to_pitch, part.width});
    chunk.arrived = uploads_->record();
  });
}

void Channel::zero(void* memory, Index bytes) {
  open(*kernels_);
  launched_ = true;
  kernels_->zero(memory, bytes);
}

void Channel::launch(const Launch& launch) {
  open_kernels();
  enqueue(*kernels_, {"kernels", monitor_.name(), "blocks", launch.blocks},
          [&] { kernels_->launch(launch); });
}

void Channel::invoke(const char* name, Index items, std::function<void(Stream)> body) {
  open_kernels();
  open_.body_start = kernels_->record();
  enqueue(*kernels_, {"kernels", name, "items", items}, [&] { kernels_->invoke(std::move(body)); });
  open_.body_end = kernels_->record();
}

Series& Channel::prepare(std::span<const Launch> launches) {
  return *series_.emplace_back(kernels_->prepare(launches));
}

void Channel::launch(Series& series, Index count) {
  open_kernels();
  enqueue(*kernels_, {"kernels", monitor_.name(), "launches", count}, [&] { series.launch(); });
}

void Channel::change_lanes() {
  if (!other_kernels_) other_kernels_ = device_.borrow_queue();
  std::swap(kernels_, other_kernels_);
  uploaded_ = true;  // this lane has not waited for the latest uploads
}

void Channel::download(const Copy& copy) {
  if (copy.bytes() == 0) return;
  open(*downloads_);
  if (std::exchange(launched_, false)) downloads_->follow(kernels_->record());
  report_.bytes_from_device += copy.bytes();
  if (device_.is_page_locked(copy.to)) return transfer(*downloads_, "download", copy);
  copy.split(chunk_bytes, [this](const Copy& part) {
    Staged& chunk = stage(coming_, part.bytes());
    chunk.remainder = {part.to, chunk.memory.get(), part.width, part.rows, part.to_pitch, part.width};
    transfer(*downloads_, "download",
             {chunk.memory.get(), part.from, part.width, part.rows, part.width, part.from_pitch});
    chunk.arrived = downloads_->record();
  });
}

void Channel::submit() {
  open(*downloads_);
  if (uploaded_) downloads_->follow(uploads_->record());
  if (std::exchange(launched_, false)) downloads_->follow(kernels_->record());
  open_.end = downloads_->record();
  batches_.push_back(std::exchange(open_, {}));
}

std::optional<Channel::Times> Channel::try_retire() {
  if (batches_.empty() || !batches_.front().end->reached()) return std::nullopt;
  const Batch batch = std::move(batches_.front());
  batches_.pop_front();
  settle(coming_, most_staged_bytes);
  for (const Step& step : batch.steps) trace(step);
  const double own = batch.end->seconds_since(*batch.start);
  const Times times{last_end_ ? std::min(own, batch.end->seconds_since(*last_end_)) : own,
                    batch.body_end ? batch.body_end->seconds_since(*batch.body_start) : 0};
  report_.busy_seconds += times.busy_seconds;
  last_end_ = batch.end;
  return times;
}

void Channel::wait() {
  if (!batches_.empty()) batches_.front().end->wait();
}

void Channel::finish() {
  submit();
  while (!batches_.empty()) {
    wait();
    try_retire();
  }
}

void Channel::open(Queue& first) {
  if (!open_.start) open_.start = first.record();
}

void Channel::open_kernels() {
  open(*kernels_);
  if (std::exchange(uploaded_, false)) kernels_->follow(uploads_->record());
  launched_ = true;
}

template <class Enqueue>
void Channel::enqueue(Queue& queue, Step step, const Enqueue& work) {
  const NvtxRange range(step.name);
  if (!anchor_) return work();
  step.start = queue.record();
  work();
  step.end = queue.record();
  open_.steps.push_back(std::move(step));
}

void Channel::transfer(Queue& queue, const char* name, const Copy& copy) {
  enqueue(queue, {name, name, "bytes", copy.bytes()}, [&] { queue.copy(copy); });
}

void Channel::trace(const Step& step) const {
  const auto time = [this](const Event& event) {
    const std::chrono::duration<double> since(event.seconds_since(*anchor_));
    return anchor_time_ + std::chrono::duration_cast<Clock::duration>(since);
  };
  monitor_.timeline()->add(label(report_.kind, report_.index) + " (" + report_.name + ")", step.track,
                           {step.name, time(*step.start), time(*step.end), step.unit, step.amount});
}

// Page-locking is slow, so there are few sizes, and the pool soon has them all.
Channel::Staged& Channel::stage(Staging& staging, Index bytes) {
  monitor_.check();
  const auto size = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(bytes)));
  settle(staging, most_staged_bytes - size);
  staging.chunks.push_back({device_.allocate_page_locked(size), size, nullptr, {nullptr, nullptr, 0}});
  staging.bytes += size;
  return staging.chunks.back();
}

// Completes the chunks that have arrived, and waits for more until at most `most_bytes` are staged.
void Channel::settle(Staging& staging, Index most_bytes) {
  while (!staging.chunks.empty() &&
         (staging.bytes > most_bytes || staging.chunks.front().arrived->reached())) {
    const Staged& chunk = staging.chunks.front();
    chunk.arrived->wait();
    if (chunk.remainder.bytes() > 0) {
      monitor_.time("stage", "bytes", chunk.remainder.bytes(), [&] { cpu_.copy(chunk.remainder); });
    }
    staging.bytes -= chunk.bytes;
    staging.chunks.pop_front();
  }
}

void copy_and_wait(Runtime& runtime, const Monitor& monitor, const Copy& copy, Location to, Location from,
                   Report& report) {
  if (copy.bytes() == 0 && to == from) return;
  if (to.is_host() && from.is_host()) return runtime.cpu().copy(copy);
  if (to == from) {
    const std::shared_ptr<Queue> queue = runtime.owner(to).borrow_queue();
    queue->copy(copy);
    return queue->record()->wait();
  }
  if (!to.is_host() && !from.is_host()) {  // between two GPUs' memories, the host is the way
    const std::shared_ptr<void> relay = allocate_host(copy.bytes());
    copy_and_wait(runtime, monitor,
                  {relay.get(), copy.from, copy.width, copy.rows, copy.width, copy.from_pitch},
                  Location::host(), from, report);
    return copy_and_wait(runtime, monitor,
                         {copy.to, relay.get(), copy.width, copy.rows, copy.to_pitch, copy.width}, to,
                         Location::host(), report);
  }
  Channel channel(runtime, to.is_host() ? from : to, monitor);
  to.is_host() ? channel.download(copy) : channel.upload(copy);
  channel.finish();
  add_part(report, channel.report());
}

}  // namespace yoke::detail
