// A lexicographic sweep as a recurrence.
//
// A cell needs the new values to its west and north, and the old ones of itself, to its east and to its
// south. The table has one input for each cell, so each reads the old value to its south-east and passes it
// on: its north, west and north-west neighbours then hold the three that it needs.
#include "jobs/sor/problem.hpp"
#include "jobs/sor/rule.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::detail::sor {

struct Lexicographic {
  struct Cell {
    double value, ahead, source, source_before, change;
  };
  struct South {
    double value, ahead, source;
  };
  using Reads = yoke::Reads<west, north_west, north>;
  static constexpr bool is_heavy = true;

  Grid<double> grid;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return {}; }
  YOKE_HD South south(const Cell& cell) const { return {cell.value, cell.ahead, cell.source}; }
  YOKE_HD Cell operator()(const auto& at, const Site& site) const {
    const double old = at.north_west().ahead;
    const double relaxed =
        grid.relaxed(old, at.north().value, at.west().ahead, at.west().value, at.north().ahead, site.source);
    const Index margin =
        yoke::min(at.row(), at.column(), grid.rows - 1 - at.row(), grid.columns - 1 - at.column());
    const double value = where(margin > 0, relaxed, site.source);
    const double change = value - where(margin > 0, old, value);
    // A NaN would never win.
    const double size = where(change < 0, -change, where(change >= 0, change, highest<double>));
    return {value, site.value, site.source, at.north_west().source, size};
  }
};

struct NextSite {
  YOKE_HD Site operator()(const Lexicographic::Cell& cell) const { return {cell.value, cell.source_before}; }
};

struct Change {
  YOKE_HD double operator()(const Lexicographic::Cell& cell) const { return cell.change; }
};

double sweep_as_table(const Context& context, double omega, double area, MatrixView<const Site> from,
                      MatrixView<Site> to, Report& report) {
  const Index rows = from.rows - 1, columns = from.columns - 1;
  const auto solution = yoke::solve(
      context, Lexicographic{{rows, columns, 0, omega, area, false}},
      cells(MatrixView<const Site>(from.data + from.stride + 1, rows, columns, from.stride, from.location)),
      keep_cells(MatrixView<Site>(to.data, rows, columns, to.stride, to.location), NextSite{}),
      keep_max(Change{}));
  report += solution.report;
  return solution.best.value;
}

}  // namespace yoke::detail::sor
