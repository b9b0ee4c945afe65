// A call that has been checked, and the two ways to run it.
#pragma once

#include "jobs/arrays/operands.hpp"
#include "yoke/jobs/sor.hpp"

namespace yoke::detail::sor {

struct Problem {
  RawImage grid;
  RawImage source;  ///< With no samples for Laplace's equation.
  SorOptions options;

  bool has_source() const { return source.samples.size > 0; }
};

/// Red-black and Jacobi.
template <class T>
SorResult relax_on_slabs(const Context& context, const Problem& problem);

/// Lexicographic.
SorResult relax_as_table(const Context& context, const Problem& problem);

/// One sweep as a table, from the cells below and to the right in `from` to those above and to the left in
/// `to`. Each is a row and a column larger than the grid.
struct Site {
  double value;
  double source;  ///< Of the cell to the north-west, or on the boundary that cell's value.
};
double sweep_as_table(const Context& context, double omega, double area, MatrixView<const Site> from,
                      MatrixView<Site> to, Report& report);

}  // namespace yoke::detail::sor
