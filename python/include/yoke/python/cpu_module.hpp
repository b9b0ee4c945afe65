// Makes a generated recurrence a module for the CPU. It needs no symbol of yoke's library.
#pragma once

#include "yoke/python/rule_module.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::python {

/// `F` is the Form of the recurrence's batches.
template <class F, bool IsBatch>
void describe(RuleModule& module) {
  using P = typename F::P;
  detail::check_program<P>();
  module.kernels = detail::strips_on_cpu<P>();
  if constexpr (IsBatch) module.lanes = detail::cpu::batch_kernels<F>();
  module.row_bytes = detail::size_if_given<typename P::RowInput>;
  module.column_bytes = detail::size_if_given<typename P::ColumnInput>;
  if constexpr (P::Shape::transposed) std::swap(module.row_bytes, module.column_bytes);
  module.cell_bytes = detail::size_if_given<typename P::CellInput>;
  module.output_bytes = detail::size_if_given<typename P::Output>;
  module.record_bytes = sizeof(typename F::Result);
  module.make = [](void* program, const Parameter* parameters, const LookupTable* tables) {
    (new (program) P{})->recurrence.take(parameters, tables);
  };
  module.place = [](void* program, const detail::Frame& frame) { static_cast<P*>(program)->frame = frame; };
  module.conclude = [](const void* erased, const void* last,
                       [[maybe_unused]] const detail::CandidateSlot& best, void* record) {
    const P& program = *static_cast<const P*>(erased);
    auto& result = *static_cast<typename F::Result*>(record);
    result.last = program.last_of(*static_cast<const typename P::South*>(last));
    if constexpr (F::is_ranked) result.best = detail::best_of(program, best);
  };
  if constexpr (P::traced) {
    module.path_of = [](const void* program, detail::Walk walk) {
      return detail::path_of(*static_cast<const P*>(program), std::move(walk));
    };
  }
}

}  // namespace yoke::python
