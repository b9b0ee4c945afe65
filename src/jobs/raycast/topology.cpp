// Cells take their orientation from their neighbours, and not from their own shapes. A walk that starts on a
// face that looks toward the camera then ends on one that looks away, even through tangled cells. So each
// stretch of a ray has exactly one entry.
#include "jobs/raycast/topology.hpp"

#include <cmath>

namespace yoke::detail::rays {
namespace {

std::array<std::int32_t, 3> points_of(const Cell& cell, int side) {
  const auto& all = cell.points;
  return {all[side < 1 ? 1 : 0], all[side < 2 ? 2 : 1], all[side < 3 ? 3 : 2]};
}

// Its first point is its group.
struct Side {
  std::int32_t second, third, number;

  std::int64_t key() const { return std::int64_t{second} << 32 | third; }
  bool operator<(const Side& other) const { return key() < other.key(); }
};

// A face of more than two cells is a boundary of each.
void find_twins(std::span<const Cell> cells, Index points, const Parallel& threads, std::int32_t* twins) {
  const Groups<Side> groups(threads, points, std::ssize(cells), [&](Index cell, const auto& add) {
    for (int side = 0; side < 4; ++side) {
      const auto [first, second, third] = points_of(cells.begin()[cell], side);
      add(first, Side{second, third, static_cast<std::int32_t>(4 * cell + side)});
    }
  });
  for_each_index(threads, points, [&](Index point) {
    const std::span<const Side> sides = groups[point];
    for (auto first = sides.begin(), end = first; first != sides.end(); first = end) {
      for (; end != sides.end() && end->key() == first->key(); ++end) twins[end->number] = -1;
      if (end - first != 2) continue;
      twins[first[0].number] = first[1].number;
      twins[first[1].number] = first[0].number;
    }
  });
}

double signed_volume(const Cell& cell, const Point* points) {
  const auto edge = [&](std::size_t k) {
    const Point &from = points[cell.points[0]], &to = points[cell.points[k]];
    return Point{to.x - from.x, to.y - from.y, to.z - from.z, 0};
  };
  const Point a = edge(1), b = edge(2), c = edge(3);
  return (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x)) / 6;
}

// Gives a sign to each cell that can be reached from the first, and lists them. Where two neighbours cannot
// agree, as in a twisted ring, it cuts them apart.
void spread_signs(std::vector<std::int32_t>& reached, std::int32_t* twins, std::int8_t* signs) {
  signs[reached[0]] = 1;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::int32_t cell = reached[next];
    for (std::int32_t side = 4 * cell; side < 4 * cell + 4; ++side) {
      const std::int32_t twin = twins[side];
      if (twin < 0) continue;
      const auto wanted = static_cast<std::int8_t>((side ^ twin) % 2 == 1 ? signs[cell] : -signs[cell]);
      if (signs[twin / 4] == 0) {
        signs[twin / 4] = wanted;
        reached.push_back(twin / 4);
      } else if (signs[twin / 4] != wanted) {
        twins[side] = twins[twin] = -1;
      }
    }
  }
}

}  // namespace

Topology::Topology(std::span<const Cell> cells, std::span<const Point> points, const Parallel& threads)
    : twins(4 * std::ssize(cells)) {
  const Index count = std::ssize(cells);
  find_twins(cells, std::ssize(points), threads, twins.data());
  const Array<double> volumes(count);
  const Array<std::int8_t> signs(count);
  for_each_index(threads, count, [&](Index cell) {
    volumes[cell] = signed_volume(cells.begin()[cell], points.data());
    signs[cell] = 0;
  });

  std::vector<std::int32_t> piece;
  for (std::int32_t first = 0; first < count; ++first) {
    if (signs[first] != 0) continue;
    piece.assign(1, first);
    spread_signs(piece, twins.data(), signs.data());
    double sum = 0;
    for (const std::int32_t cell : piece) sum += signs[cell] * volumes[cell];
    volume += std::abs(sum);
    if (sum >= 0) continue;
    for (const std::int32_t cell : piece) signs[cell] = static_cast<std::int8_t>(-signs[cell]);
  }

  for (std::int32_t side = 0; side < 4 * count; ++side) {
    if (twins[side] >= 0) continue;
    auto [a, b, c] = points_of(cells.begin()[side / 4], side % 4);
    if ((side % 2 == 1) != (signs[side / 4] > 0)) std::swap(a, b);
    faces.push_back({a, b, c, link_into(cells, side)});
  }

  constexpr double shadow_of_unit_cell = 2.2;  // a usual one: a regular cell has 1.8
  const Index stride = count / 4096 | 1;
  for (Index cell = 0; cell < count; cell += stride)
    shadows += static_cast<double>(stride) * shadow_of_unit_cell * std::cbrt(volumes[cell] * volumes[cell]);
}

}  // namespace yoke::detail::rays
