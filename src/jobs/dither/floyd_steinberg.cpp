// Result: a black and white image whose local means follow a grey one's.
// Method: Floyd-Steinberg error diffusion, gathered from the neighbours instead of scattered to them, which
// makes it a knight-move pattern. The rounding is Pillow's.
// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", section VI-B.
#include "jobs/dither/forms.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::detail {

struct FloydSteinberg {
  struct Cell {
    std::int32_t error;
    std::int32_t level;
  };
  using Reads = yoke::Reads<west, north_west, north, north_east>;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return {0, 0}; }
  YOKE_HD std::int32_t south(const Cell& cell) const { return cell.error; }
  YOKE_HD Cell operator()(const auto& at, std::uint8_t grey) const {
    const std::int32_t carried =
        (7 * at.west().error + at.north_west() + 5 * at.north() + 3 * at.north_east()) / 16;
    const std::int32_t wanted = yoke::clamp(grey + carried, 0, 255);
    const std::int32_t level = where(wanted > 128, 255, 0);
    return {wanted - level, level};
  }
};

struct Level {
  YOKE_HD std::uint8_t operator()(const FloydSteinberg::Cell& cell) const {
    return static_cast<std::uint8_t>(cell.level);
  }
};

Report dithering::floyd_steinberg(const Context& context, MatrixView<const std::uint8_t> grey,
                                  Output output) {
  return solve(context, FloydSteinberg{}, cells(grey), keep_cells(output, Level{})).report;
}

}  // namespace yoke::detail
