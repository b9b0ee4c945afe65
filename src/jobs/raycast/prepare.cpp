// Checks a mesh and lays it out: the points along a Z-order curve, and the cells by their first points, so
// that a ray's next cell is likely to be in the cache.
#include <fmt/core.h>

#include <cmath>

#include "jobs/raycast/topology.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::rays {
namespace {

constexpr double most_magnitude = 1e100;  // so that a volume is finite
constexpr int curve_bits = 10;            // for each axis

struct Extent {
  double low = highest<double>, high = lowest<double>;

  void add(double number, const char* what, Index index) {
    if (!(std::abs(number) <= most_magnitude))
      throw Error(
          fmt::format("raycast: {} {} is {}, and must lie within 1e100 of zero", what, index, number));
    low = std::min(low, number);
    high = std::max(high, number);
  }
};

// The caller's arrays. Files often have points that no cell uses, and those do not count.
class Source {
 public:
  Source(TetMeshView given, View<const double> values, FieldOn field_on, const Parallel& threads)
      : mesh(given),
        point_values(field_on == FieldOn::points && values.size > 0 ? values.data : nullptr),
        cell_values(field_on == FieldOn::cells && values.size > 0 ? values.data : nullptr),
        is_used_(given.point_count()) {
    std::fill_n(is_used_.data(), is_used_.size(), false);
    for_each_index(threads, mesh.cells.size, [&](Index k) {
      const std::int32_t point = mesh.cells.data[k];
      if (point < 0 || point >= is_used_.size()) refuse_index();
      if (!relaxed::load(&is_used_[point])) relaxed::store(&is_used_[point], true);
    });
  }

  bool is_used(Index point) const { return is_used_[point]; }
  const double* place(Index point) const { return mesh.points.data + 3 * point; }
  double value(Index point) const { return point_values != nullptr ? point_values[point] : 1; }

  const TetMeshView mesh;
  const double *const point_values, *const cell_values;

 private:
  [[noreturn]] void refuse_index() const {
    const std::int32_t* first = mesh.cells.data;
    const std::int32_t* bad = std::find_if(first, first + mesh.cells.size, [this](std::int32_t point) {
      return point < 0 || point >= is_used_.size();
    });
    throw Error(fmt::format("raycast: cell {} has the point {}, and there are {} points, counted from 0",
                            (bad - first) / 4, *bad, is_used_.size()));
  }

  Array<bool> is_used_;
};

void find_bounds(const Source& source, PreparedMesh& result) {
  std::array<Extent, 3> box;
  Extent field;
  for (Index point = 0; point < source.mesh.point_count(); ++point) {
    if (!source.is_used(point)) continue;
    for (std::size_t axis = 0; axis < 3; ++axis)
      box[axis].add(source.place(point)[axis], "a coordinate of point", point);
    if (source.cell_values == nullptr) field.add(source.value(point), "the field at point", point);
  }
  for (Index cell = 0; source.cell_values != nullptr && cell < source.mesh.cell_count(); ++cell)
    field.add(source.cell_values[cell], "the field in cell", cell);
  result.range = {field.low, field.high};
  for (std::size_t axis = 0; axis < 3; ++axis) result.centre[axis] = (box[axis].low + box[axis].high) / 2;

  double radius = 0;
  for (Index point = 0; point < source.mesh.point_count(); ++point) {
    const double* at = source.place(point);
    const auto [x, y, z] = result.centre;
    if (source.is_used(point)) radius = std::max(radius, std::hypot(at[0] - x, at[1] - y, at[2] - z));
  }
  result.radius = radius > 0 ? radius : 1;
}

struct OnCurve {
  std::uint32_t position;
  std::array<double, 4> numbers;  // of a Point
  std::int32_t source;

  auto operator<=>(const OnCurve&) const = default;
};

std::uint32_t position_on_curve(const std::array<double, 4>& numbers) {
  std::uint32_t position = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto step = static_cast<std::uint32_t>((numbers[axis] + 1) * ((1 << curve_bits) - 1) / 2);
    for (int bit = 0; bit < curve_bits; ++bit) position |= (step >> bit & 1) << 3 * bit << axis;
  }
  return position;
}

// Points of one place and one value become one. `numbers` gets each old point's new index.
std::vector<Point> ordered_points(const Source& source, const PreparedMesh& bounds, const Parallel& threads,
                                  std::int32_t* numbers) {
  constexpr int group_bits = 15;
  const Groups<OnCurve> groups(
      threads, 1 << group_bits, source.mesh.point_count(), [&](Index point, const auto& add) {
        if (!source.is_used(point)) return;
        OnCurve item{0, {0, 0, 0, source.value(point)}, static_cast<std::int32_t>(point)};
        for (std::size_t axis = 0; axis < 3; ++axis)
          item.numbers[axis] = (source.place(point)[axis] - bounds.centre[axis]) / bounds.radius;
        item.position = position_on_curve(item.numbers);
        add(item.position >> (3 * curve_bits - group_bits), item);
      });
  std::vector<Point> points;
  points.reserve(groups.all().size());
  for (const OnCurve* before = nullptr; const OnCurve& item : groups.all()) {
    if (before == nullptr || item.numbers != before->numbers)
      points.push_back({item.numbers[0], item.numbers[1], item.numbers[2], item.numbers[3]});
    numbers[item.source] = static_cast<std::int32_t>(points.size() - 1);
    before = &item;
  }
  return points;
}

// Without those that repeat a point, which have no volume.
Groups<Cell> ordered_cells(TetMeshView mesh, const std::int32_t* numbers, Index points,
                           const Parallel& threads) {
  return {threads, points, mesh.cell_count(), [&](Index index, const auto& add) {
            Cell cell{{}, static_cast<std::int32_t>(index)};
            std::transform(mesh.cells.data + 4 * index, mesh.cells.data + 4 * index + 4, cell.points.begin(),
                           [=](std::int32_t point) { return numbers[point]; });
            std::ranges::sort(cell.points);
            if (std::ranges::adjacent_find(cell.points) == cell.points.end()) add(cell.points[0], cell);
          }};
}

}  // namespace

PreparedMesh prepare(TetMeshView mesh, View<const double> values, FieldOn field_on, const Parallel& threads) {
  PreparedMesh result;
  if (mesh.cell_count() == 0) return result;
  const Source source(mesh, values, field_on, threads);
  find_bounds(source, result);
  const Array<std::int32_t> numbers(mesh.point_count());
  const std::vector<Point> points = ordered_points(source, result, threads, numbers.data());
  const Groups<Cell> groups = ordered_cells(mesh, numbers.data(), std::ssize(points), threads);
  const std::span<const Cell> cells(groups.all().begin(),
                                    std::ranges::unique(groups.all(), {}, &Cell::points).begin());
  const Topology topology(cells, points, threads);
  result.volume = topology.volume;
  result.shadows = topology.shadows;

  const Mesh sizes{std::ssize(points), std::ssize(cells), std::ssize(topology.faces),
                   source.cell_values != nullptr};
  result.block = allocate_host(sizes.bytes());
  const Mesh& own = result.mesh = sizes.in(result.block.get());
  std::ranges::copy(points, const_cast<Point*>(own.points));
  std::ranges::copy(topology.faces, const_cast<BoundaryFace*>(own.faces));
  for_each_index(threads, 4 * own.cell_count, [&](Index side) {
    const_cast<Link*>(own.links)[side] = link_into(cells, topology.twins[side]);
  });
  for_each_index(threads, own.value_count(), [&](Index cell) {
    const_cast<double*>(own.cell_values)[cell] = source.cell_values[cells.begin()[cell].source];
  });
  return result;
}

}  // namespace yoke::detail::rays
