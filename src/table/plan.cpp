#include "table/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>

namespace yoke::detail {
namespace {

// A cancellation waits for the launches in flight. A rule that has not been timed may be heavy.
constexpr double launch_seconds = 0.15;
constexpr double untimed_launch_seconds = 0.02;
constexpr Index most_rounds = 8;
constexpr Index most_mark_panels = 5;
constexpr double worthwhile = 0.97;  // of a time
constexpr Index most_exchange_rows = 512;
constexpr Index fewest_exchange_cells = Index{1} << 17;  // fewer take less time than the exchange

using Seconds = std::function<double(std::size_t worker, Index amount)>;

// Shares out `total` rows or columns so that the last worker finishes soonest, by bisection on that time.
// A GPU's time rises in stairs, as its schedulers fill, so a ratio of rates would not do.
std::vector<Index> balance(Index total, const std::vector<double>& busy_until, const Seconds& seconds) {
  const std::size_t count = busy_until.size();
  if (count == 1) return {total};
  if (total <= std::ssize(busy_until)) {
    std::vector<Index> ones(count);
    std::fill_n(ones.begin(), total, 1);
    return ones;
  }
  const auto amounts_by = [&](double deadline) {
    std::vector<Index> amounts;
    for (std::size_t w = 0; w < count; ++w) {
      const auto candidates = std::views::iota(Index{1}, total + 2);
      const auto in_time = [&](Index amount) {
        return amount <= total && busy_until[w] + seconds(w, amount) <= deadline;
      };
      amounts.push_back(*std::ranges::partition_point(candidates, in_time) - 1);
    }
    return amounts;
  };
  const auto sum = [](const std::vector<Index>& amounts) {
    return std::reduce(amounts.begin(), amounts.end());
  };
  double early = 0;
  double late = busy_until[0] + seconds(0, total);
  for (int k = 0; k < 20; ++k) {
    const double middle = (early + late) / 2;
    (sum(amounts_by(middle)) >= total ? late : early) = middle;
  }

  // The surplus comes off the first workers: the CPU gains from any cut, and a GPU only from a whole stair.
  std::vector<Index> amounts = amounts_by(late);
  Index surplus = sum(amounts) - total;
  for (Index& amount : amounts) {
    const Index cut = std::min(amount, surplus);
    amount -= cut;
    surplus -= cut;
  }
  for (Index& amount : amounts) {
    if (amount > 0) continue;
    --*std::ranges::max_element(amounts);
    amount = 1;
  }
  return amounts;
}

double seconds_in_rounds(Index rounds, Index rows, std::size_t workers, const Seconds& seconds) {
  const std::vector<Index> amounts = balance(divide_up(rows, rounds), std::vector<double>(workers), seconds);
  double longest = 0;
  for (std::size_t w = 0; w < workers; ++w) longest = std::max(longest, seconds(w, amounts[w]));
  return static_cast<double>(rounds) * longest;
}

// How many rows fit an accelerator, beside what it needs for each column.
Index rows_that_fit(const Worker& worker, Index rows, Index row_bytes, Index fixed_bytes) {
  // The rest is for rounded sizes and small arrays.
  const auto fit = [&](Index memory) {
    return (memory / 4 * 3 - fixed_bytes) / std::max<Index>(row_bytes, 1);
  };
  if (worker.accelerator->surely_has((fixed_bytes + rows * row_bytes) / 3 * 4)) return rows;
  const Index available = worker.accelerator->available_memory();
  if (fit(available) < 1) {
    throw DeviceError(
        fmt::format("{} is out of memory: one row of this table needs {} bytes, and {} are available",
                    worker.report.name, (fixed_bytes + row_bytes) / 3 * 4, available));
  }
  return std::min(rows, fit(available));
}

// What the checkpoints of a path take on a device that has so many columns.
struct MarkBytes {
  Index per_row, fixed;
};

MarkBytes mark_bytes(const Problem& problem, Index columns) {
  const Index mark_row = problem.mark_rows.element_bytes * columns;
  return {divide_up(mark_row, Index{1} << problem.mark_shift) +
              problem.mark_columns.rows * problem.mark_columns.element_bytes +
              problem.left_edge.element_bytes,
          mark_row};
}

Index most_band_rows(const Model& model, const Problem& problem, const Worker& worker) {
  if (worker.accelerator == nullptr) return problem.rows;
  const Kernel& kernel = model.kernel(worker, 1);
  const Index edge = problem.kernels->edge_bytes;
  const Index relay = worker.is_gpu() ? relay_bytes(edge) : 0;
  const Index strip = kernel.front_bytes + Index{sizeof(CandidateSlot) + sizeof(Index)};
  const MarkBytes marks = mark_bytes(problem, problem.columns);
  return rows_that_fit(
      worker, problem.rows,
      worker.traffic * problem.columns + problem.row_input.element_bytes + divide_up(strip, kernel.height) +
          marks.per_row,
      (edge + relay + problem.column_input.element_bytes) * problem.columns + strip + marks.fixed);
}

// On a GPU, only a strip's last row can be a checkpoint. So bands start at multiples of this.
Index band_unit(const Problem& problem, const std::vector<Worker>& workers) {
  if (problem.mark_shift == 0 || std::ranges::none_of(workers, &Worker::is_gpu)) return 1;
  return std::min<Index>(Index{1} << problem.mark_shift, problem.kernels->cuda.back().height);
}

// Where a band of at most so many rows ends. One that cannot start at a multiple of the unit crosses none.
Index band_end(Span rows, Index most_rows, Index unit) {
  if (rows.first % unit != 0) most_rows = std::min(most_rows, unit - rows.first % unit);
  if (rows.size() <= most_rows) return rows.end;
  return rows.first + (most_rows < unit ? most_rows : most_rows / unit * unit);
}

// A band cannot start until the first columns of the band above are done, so with one band each, the
// devices wait for each other at both ends. Several rounds of thinner bands shrink that, so long as each
// band fills its device.
Plan plan_bands(const Model& model, const Problem& problem, std::vector<Worker>& workers, Span all) {
  const Seconds seconds = [&](std::size_t w, Index rows) {
    return model.seconds(workers[w], rows, problem.columns);
  };
  for (Worker& worker : workers) worker.has_partners = workers.size() > 1 || all.size() < problem.rows;
  std::vector<double> busy_until(workers.size());
  const std::vector<Index> totals = balance(all.size(), busy_until, seconds);
  std::vector<Index> most_rows;
  Index rounds = workers.size() > 1 ? most_rounds : 1;
  Index needed_rounds = 1;
  for (std::size_t w = 0; w < workers.size(); ++w) {
    most_rows.push_back(most_band_rows(model, problem, workers[w]));
    rounds = std::min(rounds, totals[w] / model.rows_to_fill(workers[w]));
    needed_rounds = std::max(needed_rounds, divide_up(totals[w], most_rows[w]));
  }

  // One round more may bring a GPU's bands down to whole waves.
  if (rounds > 0 && workers.size() > 1 &&
      seconds_in_rounds(rounds + 1, all.size(), workers.size(), seconds) <
          worthwhile * seconds_in_rounds(rounds, all.size(), workers.size(), seconds)) {
    ++rounds;
  }

  Plan plan;
  Index row = all.first;
  const Index unit = band_unit(problem, workers);
  for (Index left = std::max(rounds, needed_rounds); left > 0; --left) {
    const std::vector<Index> amounts = balance(divide_up(all.end - row, left), busy_until, seconds);
    for (std::size_t w = 0; w < workers.size(); ++w) {
      busy_until[w] += seconds(w, amounts[w]);
      for (const Index end = std::min(all.end, round_up(row + amounts[w], unit)); row < end;) {
        const Index next = band_end({row, end}, most_rows[w], unit);
        plan.shares.push_back({&workers[w], {{row, next}, {0, problem.columns}}});
        row = next;
      }
    }
  }
  return plan;
}

Plan plan_ranges(const Model& model, const Problem& problem, std::vector<Worker>& workers, Span all) {
  const std::vector<Index> amounts =
      balance(all.size(), std::vector<double>(workers.size()),
              [&](std::size_t w, Index columns) { return model.seconds(workers[w], problem.rows, columns); });
  Plan plan{{}, problem.rows};
  Index column = all.first;
  for (std::size_t w = 0; w < workers.size(); ++w) {
    if (amounts[w] == 0) continue;
    plan.shares.push_back({&workers[w], {{0, problem.rows}, {column, column + amounts[w]}}});
    column += amounts[w];
  }

  Index& rows = plan.exchange_rows;
  const bool has_ranks = all.size() < problem.columns;
  if (plan.shares.size() > 1 || has_ranks) {
    const Index small_halo = std::min(all.size() / 32, most_exchange_rows);
    rows = std::min(rows, std::max(small_halo, fewest_exchange_cells / all.size()));
  }
  if (has_ranks) rows = std::min(rows, all.size());  // a halo comes from one neighbour
  for (const Share& share : plan.shares) {
    const Worker& worker = *share.worker;
    if (worker.accelerator == nullptr) continue;
    const Rectangle cells = with_halo(problem, share, rows);
    const Index width = cells.columns.size();
    const Index edge = problem.kernels->edge_bytes;
    rows = std::min(rows, divide_up(most_cells_in_launch(model, worker, cells, 1), width));
    // Two blocks of rows are on the device: one in use, and one on its way.
    const MarkBytes marks = mark_bytes(problem, width);
    rows = rows_that_fit(
        worker, rows, 2 * (worker.traffic * width + problem.row_input.element_bytes) + marks.per_row,
        (2 * (edge + (worker.is_gpu() ? relay_bytes(edge) : 0)) + problem.column_input.element_bytes + 1) *
                width +
            marks.fixed);
  }
  if (rows > 64 && rows < problem.rows) rows -= rows % 64;  // whole blocks for the kernels
  return plan;
}

}  // namespace

Plan make_plan(const Model& model, const Problem& problem, std::vector<Worker>& workers, Rectangle piece) {
  return problem.kernels->in_strips ? plan_bands(model, problem, workers, piece.rows)
                                    : plan_ranges(model, problem, workers, piece.columns);
}

Rectangle with_halo(const Problem& problem, const Share& share, Index exchange_rows) {
  const Kernels& kernels = *problem.kernels;
  const Span wide =
      share.cells.columns.widened(exchange_rows * kernels.reach_west, exchange_rows * kernels.reach_east);
  return {share.cells.rows, wide.within({0, problem.columns})};
}

Index most_cells_in_launch(const Model& model, const Worker& worker, Rectangle cells, int in_flight) {
  const double most_seconds = worker.is_measured ? launch_seconds : untimed_launch_seconds;
  const double part = most_seconds / model.seconds(worker, cells.rows.size(), cells.columns.size());
  // Cutting a band at all costs about 4%, and frees the device no sooner if all its parts would be in flight.
  const double share = part * in_flight >= 1 ? 1 : part;
  const Index most = std::max<Index>(1, static_cast<Index>(share * static_cast<double>(cells.cells())));
  return worker.traffic > 0 ? std::min(most, streamed_bytes / worker.traffic) : most;
}

Index panels_for_marks(const Problem& problem, Rectangle cells) {
  const Index bytes = cells.rows.size() * mark_bytes(problem, cells.columns.size()).per_row;
  return std::clamp<Index>(bytes / streamed_bytes, 1, most_mark_panels);
}

}  // namespace yoke::detail
