// Each side goes through the fronts on its own, and stops only for cells that the other has yet to send.
// Where cells go one way, the sender therefore runs ahead, and transfers overlap both sides' work. Where they
// go both ways, the sides meet at every front, through the page-locked ring.
#include "table/fronts/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "table/fronts/device_fronts.hpp"

namespace yoke::detail {
namespace {

constexpr Index live_fronts = Fronts::depth + 1;
constexpr Index shared_ring = 16;
// A side may not overwrite a front that the other, or a transfer, still reads.
constexpr Index most_lead = shared_ring - live_fronts;
constexpr Index fewest_block_cells = 4096;  // fewer take less time than calling a thread

class CpuFronts {
 public:
  CpuFronts(const Run& run, Worker& worker, const Division& division, const FrontTile& tile)
      : run_(run),
        worker_(worker),
        division_(division),
        tile_(tile),
        best_(static_cast<std::size_t>(run.runtime.cpu().threads())) {}

  void compute(Index front) {
    const Span places = division_.on_cpu(front);
    if (places.empty()) return;
    Cpu& cpu = run_.runtime.cpu();
    const Index blocks = std::clamp<Index>(places.size() / fewest_block_cells, 1, cpu.threads());
    const Index size = divide_up(places.size(), blocks);
    const auto run_block = [&](Index block) {
      FrontTile tile = tile_;
      tile.front = front;
      tile.places = Span{0, size}.shifted(places.first + block * size).within(places);
      tile.best = best_.data() + block;
      call(run_.cpu_fronts_kernel(), &tile, run_.problem.program);
    };
    const double seconds = run_.monitor.time(run_.monitor.name(), "cells", places.size(),
                                             [&] { cpu.for_each(blocks, std::ref(run_block)); });
    worker_.report.busy_seconds += seconds * static_cast<double>(blocks) / cpu.threads();
    worker_.report.work += places.size();
    run_.monitor.advance(places.size());
  }

  void conclude() const {
    for (const CandidateSlot& slot : best_) run_.kernels.offer(run_.best, slot);
  }

 private:
  const Run& run_;
  Worker& worker_;
  const Division& division_;
  const FrontTile tile_;
  std::vector<CandidateSlot> best_;
};

void run_both(const Division& division, CpuFronts& cpu, DeviceFronts& device) {
  const Index count = division.fronts().count();
  // With no share of its own, the CPU hands over after the first fronts of the phase, and back at its last.
  const Span alone =
      division.phases().t_share == 0 ? division.shared().widened(-live_fronts, -live_fronts) : Span{};
  for (Index front = 0; front < count || device.first_unfinished() < count;) {
    device.retire();
    const Index next = device.next();
    const Index limit = std::min(count, std::min(front, device.first_unfinished()) + most_lead);
    const bool device_has_its_inputs = front >= next || division.uploaded(next - 1).empty();
    const bool cpu_has_its_inputs =
        device.first_unfinished() >= front || division.downloaded(front - 1).empty();
    if (alone.holds(next) && front >= division.shared().first) {
      device.run_alone(alone.end);
      front = std::max(front, alone.end);
    } else if (next < limit && device_has_its_inputs) {
      device.launch();
    } else if (front < limit && cpu_has_its_inputs) {
      cpu.compute(front++);
    } else {
      device.wait();
    }
  }
}

}  // namespace

std::string run_fronts(const Run& run, const Context& context, std::vector<Worker>& workers) {
  Accelerator* accelerator = workers.back().accelerator;
  const Device device = accelerator == nullptr ? Device::cpu
                        : workers.size() == 1  ? Device::gpu
                                               : Device::hybrid;
  const Division division(run.problem, context, device);
  const Fronts& fronts = division.fronts();

  const Index ring = device == Device::hybrid ? shared_ring : live_fronts;
  const Index bytes = ring * fronts.room() * run.kernels.cell_bytes;
  const std::shared_ptr<void> memory = device == Device::hybrid ? accelerator->allocate_page_locked(bytes)
                                       : device == Device::cpu  ? allocate_host(bytes)
                                                                : nullptr;
  const FrontTile tile{run.host.table(), fronts,   0,       {},      memory.get(),
                       ring - 1,         run.edge, nullptr, nullptr, nullptr};
  std::optional<CpuFronts> cpu;
  std::optional<DeviceFronts> other;
  if (device != Device::gpu) cpu.emplace(run, workers.front(), division, tile);
  if (device != Device::cpu) other.emplace(run, workers.back(), division, tile);

  if (device == Device::hybrid) {
    run_both(division, *cpu, *other);
  } else if (other) {
    other->run_alone(fronts.count());
  } else {
    for (Index front = 0; front < fronts.count(); ++front) cpu->compute(front);
  }
  if (cpu) cpu->conclude();
  if (other) other->conclude();

  std::string text = fmt::format("{} {} fronts", fronts.count(), name_of(fronts.shape));
  if (device != Device::hybrid) return text;
  return fmt::format("{}, with t_switch {} and t_share {}", text, division.phases().t_switch,
                     division.phases().t_share);
}

}  // namespace yoke::detail
