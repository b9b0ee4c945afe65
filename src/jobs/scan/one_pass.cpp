#include "jobs/scan/one_pass.hpp"

#include <cstring>
#include <vector>

#include "jobs/arrays/vectors.hpp"
#include "runtime/first_error.hpp"
#include "runtime/helpers.hpp"
#include "runtime/monitor.hpp"
#include "runtime/runtime.hpp"
#include "runtime/waiting.hpp"

namespace yoke::detail {
namespace {

constexpr Index blocks_for_a_helper = 4;

class OnePass {
 public:
  OnePass(const ScanJob& job, Monitor& monitor, std::atomic<bool>& has_overflowed)
      : job_(job),
        monitor_(monitor),
        has_overflowed_(has_overflowed),
        blocks_(divide_up(job.in.size, job.block())),
        totals_(blocks_, job.in.element_bytes),
        is_published_(static_cast<std::size_t>(blocks_)) {}

  // Returns the threads' busy seconds.
  double run(Cpu& cpu) {
    const Index threads = std::min<Index>(cpu.threads(), blocks_ / blocks_for_a_helper);
    const auto work = [&] { error_.guard([&] { take_blocks(threads <= 1); }); };
    {
      Helpers helpers(cpu, work);
      helpers.call(threads - 1);
      work();
    }
    error_.rethrow();
    return busy_seconds_;
  }

 private:
  Interval part(Index block) const {
    return {block * job_.block(), std::min((block + 1) * job_.block(), job_.in.size)};
  }

  // The next block is claimed before this one is scanned, so that reading it overlaps the writing. A thread
  // that is alone has its carry from the block before, and needs no totals.
  void take_blocks(bool is_alone) {
    const auto bytes = static_cast<std::size_t>(totals_.element_bytes);
    const HostArray carry(1, totals_.element_bytes);
    bool has_carry = job_.first != nullptr;
    if (has_carry) std::memcpy(carry.data, job_.first, bytes);
    double seconds = 0;
    for (Index block = next_++, joined = 0; block < blocks_;) {
      const Interval own = part(block);
      if (!is_alone && block + 1 < blocks_) {
        seconds += monitor_.time("scan totals", "items", own.size(), [&] {
          job_.kernels.reduce(job_.in.at(own.first), own.size(), totals_.at(block));
        });
        is_published_[static_cast<std::size_t>(block)] = true;
      }
      for (; joined < block; ++joined, has_carry = true) {
        if (is_alone) continue;
        const std::atomic<bool>& is_there = is_published_[static_cast<std::size_t>(joined)];
        if (!is_there) wait_until([&] { return is_there || error_; }, 1e-3);
        if (error_) return;
        if (has_carry) job_.kernels.join(carry.data, totals_.at(joined), carry.data);
        if (!has_carry) std::memcpy(carry.data, totals_.at(joined), bytes);
      }
      block = next_++;
      const CpuScan piece{job_.piece(own, has_carry ? carry.data : nullptr),
                          block + 1 < blocks_ ? job_.in.at(part(block).first) : nullptr,
                          job_.bypasses_cache(), is_alone ? carry.data : nullptr};
      seconds += monitor_.time("scan", "items", own.size(), [&] {
        if (job_.kernels.scan(piece)) has_overflowed_ = true;
      });
      monitor_.advance(own.size());
    }
    busy_seconds_ += seconds;
  }

  const ScanJob& job_;
  Monitor& monitor_;
  std::atomic<bool>& has_overflowed_;
  const Index blocks_;
  const HostArray totals_;
  std::vector<std::atomic<bool>> is_published_;
  std::atomic<Index> next_ = 0;
  std::atomic<double> busy_seconds_ = 0;
  FirstError error_;
};

}  // namespace

bool ScanJob::bypasses_cache() const { return out.bytes() >= least_streamed_bytes && in.data != out.data; }

Report scan_in_one_pass(const Context& context, const ScanJob& job, std::atomic<bool>& has_overflowed) {
  Monitor monitor(context, "scan", "items", job.in.size);
  Cpu& cpu = context.runtime().cpu();
  DeviceReport part = cpu.empty_report();
  part.work = job.in.size;
  part.busy_seconds = OnePass(job, monitor, has_overflowed).run(cpu) / cpu.threads();
  Report report{Device::cpu, "it was asked for", 0, {}};
  if (part.work > 0) add_part(report, part);
  monitor.conclude(report);
  return report;
}

}  // namespace yoke::detail
