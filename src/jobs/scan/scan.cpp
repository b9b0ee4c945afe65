// A scan reads and writes each element once, and is bound by memory on every device.
//
// - The CPU alone makes one pass: see one_pass.hpp.
// - A GPU alone takes chunks in order, and keeps the carry.
// - For both, the CPU first finds each block's carry, and the blocks are then shared like any work.
//   That reads the input twice, but neither device waits for the other.
#include <atomic>
#include <cstring>

#include "jobs/arrays/choice.hpp"
#include "jobs/scan/one_pass.hpp"
#include "jobs/scan/rules.hpp"
#include "runtime/runtime.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail {
namespace {

class Scan {
 public:
  Scan(const ScanKernels& kernels, const RawArray& in, const RawArray& out, const void* first)
      : job_{kernels, in, out, first} {}

  Report run(const Context& context, const Costs& costs) {
    has_overflowed_ = false;
    Report report;
    if (context.device() == Device::gpu) {
      report = share_pieces(context, job_, grain(context), is_brief(context, costs), nullptr);
    } else {
      ScanJob here = job_;
      const HostArray in = fetched(context, job_.in, report);
      const HostArray out = in.memory ? in : room_on_host(job_.out);
      here.in = in;
      here.out = job_.out.location.is_host() ? job_.out : out;
      report += context.device() == Device::cpu ? scan_in_one_pass(context, here, has_overflowed_)
                                                : on_both(context, here);
      copy_array(context, here.out, job_.out, report);
    }
    if (has_overflowed_) throw Error("scan: a sum is beyond the range of its " + type_name());
    return report;
  }

 private:
  std::string type_name() const { return std::to_string(8 * job_.in.element_bytes) + "-bit integers"; }
  Index grain(const Context& context) const { return grain_for(context, job_.in.size, job_.block()); }

  Report on_both(const Context& context, const ScanJob& job) {
    const Index size = job.in.size, block = grain(context), blocks = divide_up(size, block);
    const HostArray carries(blocks + 1, job.in.element_bytes);
    const auto reduce = [&](Chunk chunk) {
      for (Index k = chunk.first; k < chunk.end; ++k)
        job.kernels.reduce(job.in.at(k * block), block, carries.at(k + 1));
    };
    Report report = as_preparation(share(context.on(Device::cpu).for_part(0, 0.3),
                                         {.name = "scan totals", .items = std::max<Index>(blocks - 1, 0)},
                                         {.is_foreseeable = true}, uses(), {.cpu = reduce}));
    if (job.first != nullptr)
      std::memcpy(carries.data, job.first, static_cast<std::size_t>(carries.element_bytes));
    for (Index k = job.first != nullptr ? 1 : 2; k < blocks; ++k)
      job.kernels.join(carries.at(k - 1), carries.at(k), carries.at(k));
    return report += share_pieces(context.for_part(0.3, 1), job, block, false, &carries);
  }

  // Without `carries`, one GPU takes all the pieces.
  Report share_pieces(const Context& context, const ScanJob& job, Index block, bool brief,
                      const RawArray* carries) {
    const InAndOut arrays(job.in, job.out);
    const auto piece_of = [&](Interval part, Slice<const char> in, Slice<char> out) {
      const void* carry = part.first == 0      ? job.first
                          : carries != nullptr ? carries->at(part.first / block)
                                               : nullptr;
      return job.piece(part, arrays.source(in, out), out.data, carry);
    };
    const auto on_cpu = [&](Chunk chunk, auto /*in*/, auto /*out*/, auto /*scratch*/, auto /*state*/) {
      for (Index first = chunk.first; first < chunk.end; first += block) {
        const Interval part{first, std::min(first + block, chunk.end)};
        const void* carry = first == 0 ? job.first : carries->at(first / block);
        if (job.kernels.scan({job.piece(part, carry), nullptr, job.bypasses_cache()})) has_overflowed_ = true;
      }
    };
    const auto on_gpu = [&](Chunk chunk, auto in, auto out, Slice<char> scratch, Slice<ScanState> state) {
      job.kernels.launch({piece_of(chunk, in, out), carries == nullptr && chunk.first > 0, state.data,
                          scratch.data, chunk.stream});
    };
    const auto on_test_device = [&](Chunk chunk, auto in, auto out, auto /*scratch*/,
                                    Slice<ScanState> state) {
      ScanPiece piece = piece_of(chunk, in, out);
      if (carries == nullptr && chunk.first > 0) piece.carry = state.data + 1;
      if (job.kernels.scan({piece, nullptr, false, carries == nullptr ? state.data + 1 : nullptr}))
        has_overflowed_ = true;
    };
    const ScanShape shape(job.in.element_bytes);
    return share(context, {.name = "scan", .items = job.in.size, .grain = block},
                 {.is_foreseeable = true, .is_in_order = carries == nullptr, .is_brief = brief},
                 uses(arrays.in, arrays.out,
                      scratch([shape](Interval part) { return shape.scratch_bytes(part.size()); }),
                      state<ScanState>(1 + divide_up(job.in.element_bytes, sizeof(ScanState)),
                                       [this](const ScanState* last) {
                                         if (last->has_overflowed != 0) has_overflowed_ = true;
                                       })),
                 {on_cpu, on_gpu, on_test_device});
  }

  const ScanJob job_;
  std::atomic<bool> has_overflowed_ = false;
};

}  // namespace

Report run_scan(const Context& context, const ScanKernels& kernels, RawArray in, RawArray out,
                const void* first) {
  check_output("scan", out, in);
  const auto bytes = static_cast<double>(in.bytes());
  Costs costs{"scan " + kernels.name, in.size, 2.5e-10 * bytes, 7e-11 * bytes, in.bytes(), out.bytes()};
  costs.unshared_part = 0.4;
  if (is_same_array(in, out) && in.location.is_host())
    costs.why_no_gpu = "a GPU's failure would lose the input";
  if (!kernels.launch) do_without_gpu(context, "scan", costs);
  Scan scan(kernels, in, out, first);
  return run_on_best_device(context, costs, {in, out},
                            [&](const Context& on) { return scan.run(on, costs); });
}

Report scan(const Context& context, Number type, RawArray in, RawArray out, ScanOptions options) {
  ScanKernels kernels = vector_scan_kernels(type, options.op, context.isa());
  kernels.launch = [&](const GpuScan& piece) { launch_scan(type, options.op, piece); };
  return with_scan_rule(type, options.op, [&](const auto& /*rule*/, auto first) {
    return run_scan(context, kernels, in, out, options.exclusive ? &first : nullptr);
  });
}

}  // namespace yoke::detail
