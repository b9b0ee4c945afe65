#include "jobs/spgemm/weights.hpp"

#include "yoke/jobs/scan.hpp"

namespace yoke::detail::products {
namespace {

void weigh_on_cpu(const SparsePattern& a, const SparsePattern& b, Index* terms, const Parallel& parallel) {
  check_entries(of_a, a, parallel);
  if (!is_same(a, b)) check_entries(of_b, b, parallel);
  for_row_ranges(parallel, a, Index{1} << 15,
                 [&, starts = b.starts.data, vias = a.indices.data](Index first, Index end) {
                   for (Index row = first; row < end; ++row) {
                     Index sum = 0;
                     for (Index k = a.starts.data[row]; k < a.starts.data[row + 1]; ++k)
                       sum += starts[vias[k] + 1] - starts[vias[k]];
                     terms[row] = sum;
                   }
                 });
  terms[a.rows] = 0;
}

void weigh_on_gpu(Steps& steps, const SparsePattern& a, const SparsePattern& b, Index* terms) {
  Totals* totals = steps.zeros_on_gpu<Totals>(1).data;
  steps.channel().zero(terms + a.rows, sizeof(Index));
  const auto launch = [&](Stream stream) {
    launch_check(a, totals, stream);
    if (!is_same(a, b)) launch_check(b, totals, stream);
    launch_weighing(a, b, terms, totals, stream);
  };
  steps.on_gpu("weigh", a.rows, launch, [=] { weigh_on_cpu(a, b, terms, {}); });
  if (steps.fetch(totals).has_fault == 0) return;
  check_entries(of_a, detail::placed(steps, a, Location::host()), steps.context().parallel());
  explain_fault(of_b, b, steps);
}

}  // namespace

bool is_same(const SparsePattern& a, const SparsePattern& b) {
  return a.starts.data == b.starts.data && a.indices.data == b.indices.data && a.rows == b.rows &&
         a.columns == b.columns && a.entries() == b.entries() && a.location() == b.location();
}

Weights weigh(Steps& steps, const SparsePattern& a, const SparsePattern& b) {
  const View<Index> terms = steps.allocate<Index>(a.rows + 1, a.location());
  a.location().is_host() ? weigh_on_cpu(a, b, terms.data, steps.context().parallel())
                         : weigh_on_gpu(steps, a, b, terms.data);
  return {terms, accumulate(steps, terms)};
}

Index accumulate(Steps& steps, View<Index> sizes) {
  const bool is_on_host = sizes.location.is_host();
  yoke::scan(steps.context().unobserved().on(is_on_host ? Device::cpu : Device::gpu), sizes, sizes,
             {.exclusive = true});
  const Index* last = sizes.data + sizes.size - 1;
  return is_on_host ? *last : steps.fetch(last);
}

}  // namespace yoke::detail::products
