#include "jobs/nbody/passes.hpp"

#include <algorithm>

#include "jobs/nbody/kernels.hpp"

namespace yoke::detail::gravitation {
namespace {

constexpr Index most_width = 4096;   // which also bounds the terms that are summed in the bodies' own type
constexpr Index wanted_blocks = 48;  // with more, gathering takes a noticeable time

Index height_for(const Shape& shape, Index rows) {
  return std::clamp(round_up(rows / wanted_blocks, shape.least_height), shape.least_height,
                    shape.most_height);
}

Index width_for(const Shape& shape, Index blocks, Index columns) {
  const Index chunks = std::max(divide_up(shape.tiles, blocks), divide_up(columns, most_width));
  return std::max(round_up(divide_up(columns, chunks), column_unit), shape.least_width);
}

}  // namespace

Shape cpu_shape() {
  return {.least_height = 32, .most_height = 1024, .least_width = 512, .tiles = 1024, .most_pairs = 1e18};
}

// A pass takes about 0.1 s at most on an H100, and under a second on a card that is slow with doubles.
Shape gpu_shape(int processors, int value_bytes) {
  const Index height = gpu_tile_height(value_bytes);
  return {.least_height = height,
          .most_height = height,
          .least_width = column_unit,
          .tiles = Index{48} * processors,
          .most_pairs = (value_bytes == 4 ? 1e9 : 1e8) * processors};
}

Index room_for(const Shape& shape, Index count, int dimensions) {
  const Index columns = round_up(count, column_unit), height = height_for(shape, count);
  const auto of_a_block = [&](Index width) {
    return dimensions * (columns + divide_up(columns, width) * height);
  };
  const Index of_all = of_a_block(shape.least_width) * divide_up(count, height);
  return std::max(of_a_block(most_width), std::min(of_all, shape.most_partials));
}

std::vector<Pass> plan(const Shape& shape, Sum sum, Interval rows, Index count, int dimensions) {
  const Index room = room_for(shape, count, dimensions), height = height_for(shape, rows.size());
  std::vector<Pass> passes;
  while (!rows.empty()) {
    Pass pass{sum, components(sum, dimensions), rows, {}, height, 0, passes.empty()};
    pass.columns = {pass.first_column(0), round_up(count, column_unit)};
    const double in_time = shape.most_pairs / static_cast<double>(height * pass.columns.size());
    const Index left = pass.blocks();
    for (Index most = std::clamp<Index>(static_cast<Index>(in_time), 1, left);; most = most * 7 / 8) {
      const Index blocks = divide_up(left, divide_up(left, most));  // so that the last pass is no scrap
      pass.rows.end = std::min(rows.first + blocks * height, rows.end);
      pass.width = width_for(shape, blocks, pass.columns.size());
      if (blocks == 1 || pass.partials() <= room) break;
    }
    while (pass.partials() > room) pass.width += column_unit;
    passes.push_back(pass);
    rows.first = pass.rows.end;
  }
  return passes;
}

double pairs_in(Sum sum, Interval rows, Index count) {
  const auto others = static_cast<double>(count - 1);
  const double middle = static_cast<double>(rows.first + rows.end - 1) / 2;
  return static_cast<double>(rows.size()) * (sum == Sum::one_way ? others : others - middle);
}

}  // namespace yoke::detail::gravitation
