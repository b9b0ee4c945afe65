// Error diffusion as a plain loop, with the arithmetic of the recurrence.
#pragma once

#include "jobs/dither/forms.hpp"
#include "yoke/core/matrix.hpp"

namespace yoke::detail::dithering {

enum class Scan { rightward, to_and_fro };

/// `scan` calls `after_piece` each time that it has done so many pixels.
inline constexpr Index scan_piece = 1 << 16;

/// The weights and the quantiser are copies, which no store to the output can change.
template <class Quantiser>
void scan(const Weights weights, const Quantiser quantiser, Input<Quantiser> input, Output output, Scan order,
          auto after_piece) {
  using Residue = typename Quantiser::Residue;
  constexpr Index margin = 2;
  Matrix<Residue> errors(3, input.columns + 2 * margin, Residue{});
  Index done = 0;
  for (Index y = 0; y < input.rows; ++y) {
    // Element k is of the row k above: its errors, and the way that it was scanned.
    Residue* const rows[] = {&errors(y % 3, margin), &errors((y + 2) % 3, margin),
                             &errors((y + 1) % 3, margin)};
    const bool alternates = order == Scan::to_and_fro;
    const Index step = alternates && y % 2 == 1 ? -1 : 1;
    const Index directions[] = {step, alternates ? -step : step, step};
    const auto around = [&]<std::size_t... Tap>(Index x, std::index_sequence<Tap...> /*each*/) {
      return std::array{rows[rows_of_tap(Tap)][x - directions[rows_of_tap(Tap)] * columns_of_tap(Tap)]...};
    };
    for (Index x = step > 0 ? 0 : input.columns - 1; x >= 0 && x < input.columns; x += step) {
      const auto dot = quantiser(input(y, x), weights.carried(around(x, std::make_index_sequence<taps>())));
      rows[0][x] = dot.error;
      output(y, x) = static_cast<std::uint8_t>(dot.output);
      if (++done % scan_piece == 0) after_piece();
    }
  }
}

}  // namespace yoke::detail::dithering
