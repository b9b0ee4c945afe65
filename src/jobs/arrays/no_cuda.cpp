// In a build without CUDA, this stands for the .cu files of the jobs on arrays and images.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/filters/window.hpp"
#include "jobs/histogram/slots.hpp"
#include "jobs/scan/rules.hpp"
#include "jobs/sort/ranks.hpp"

namespace yoke::detail {

void launch_scan(Number /*type*/, ScanOp /*op*/, const GpuScan& /*piece*/) { refuse(); }

void launch_bin_count(const KeyOrder& /*order*/, Cells<std::uint64_t> /*cells*/, Index /*bins*/,
                      const GpuCount& /*piece*/) {
  refuse();
}

void launch_run_copies(const GpuRuns& /*runs*/) { refuse(); }

Index radix_sort_scratch_bytes(const KeyOrder& /*order*/, Index /*size*/) { refuse(); }

void launch_radix_sort(const KeyOrder& /*order*/, const GpuSort& /*piece*/) { refuse(); }

void launch_counting(const Slots& /*slots*/, SampleRows /*samples*/, Index* /*counts*/, int /*processors*/,
                     Stream /*stream*/) {
  refuse();
}

void launch_extent(Number /*type*/, const void* /*values*/, Index /*size*/, Extent* /*extent*/,
                   Stream /*stream*/) {
  refuse();
}

void filters::launch_correlation(const Band& /*band*/, Taps /*taps*/, Stream /*stream*/) { refuse(); }

void filters::launch_bilateral(const Band& /*band*/, const BilateralWeights& /*weights*/, Stream /*stream*/) {
  refuse();
}

}  // namespace yoke::detail
