#include "jobs/lbm/flow.hpp"

#include <fmt/format.h>

#include <cmath>

#include "jobs/arrays/operands.hpp"

namespace yoke {
namespace detail::lbm {
namespace {

constexpr Index most_side = Index{1} << 24;
constexpr Index most_plane = 100'000'000;  // places in a layer are counted in 32 bits
constexpr Index line_cells = 16;

void check_size(const std::array<Index, 3>& size) {
  const auto is_a_side = [](Index side) { return side >= 1 && side <= most_side; };
  if (!std::ranges::all_of(size, is_a_side))
    throw Error(
        fmt::format("lbm: the size is {}; a side has 1 to {} cells", fmt::join(size, " x "), most_side));
  if (round_up(size[0], line_cells) * std::min(size[1], size[2]) > most_plane) {
    throw Error(fmt::format("lbm: the size is {}; x times the lesser of y and z may be up to {}",
                            fmt::join(size, " x "), most_plane));
  }
}

void check_speed(const char* whose, double speed) {
  if (!(speed < sound_speed)) {
    throw Error(fmt::format("lbm: {} is {:.3g}, and must be well below that of sound, 0.577; 0.1 is usual",
                            whose, speed));
  }
}

void check(const Flow& flow) {
  check_size(flow.size);
  if (!(flow.viscosity > 0) || !std::isfinite(flow.viscosity))
    throw Error(fmt::format("lbm: the viscosity is {}, and must be a number above 0", flow.viscosity));
  const auto length = [](const Triple<double>& vector) { return std::sqrt(dot(vector, vector)); };
  if (!(length(flow.force) < 1))
    throw Error(fmt::format("lbm: the force is ({}), and must be far below 1", fmt::join(flow.force, ", ")));
  check_speed("the lid's speed", length(flow.lid));
  if (flow.lid[1] != 0)
    throw Error(fmt::format("lbm: the lid moves in its own plane, so its y must be 0, not {}", flow.lid[1]));
  if (flow.periodic[1] && length(flow.lid) > 0) throw Error("lbm: y is periodic, so there is no lid to move");
  check_input("lbm", raw_input(flow.obstacles));
  if (flow.obstacles.size != 0 && flow.obstacles.size != flow.cells()) {
    throw Error(fmt::format("lbm: the obstacles have {} cells, and the flow {}", flow.obstacles.size,
                            fmt::join(flow.size, " x ")));
  }
}

// The direction that is this one with no component along the axis.
int flattened(int direction, int axis) {
  const auto matches = [&](int other, int each) {
    return component(other, each) == (each == axis ? 0 : component(direction, each));
  };
  int other = 0;
  while (!matches(other, 0) || !matches(other, 1) || !matches(other, 2)) ++other;
  return other;
}

double viscosity_for(const std::array<Index, 3>& size, Index length, double reynolds, double speed) {
  check_size(size);
  if (!(reynolds > 0) || !std::isfinite(reynolds))
    throw Error(fmt::format("lbm: the Reynolds number is {}, and must be a number above 0", reynolds));
  if (!(speed > 0)) throw Error(fmt::format("lbm: the speed is {}, and must be above 0", speed));
  check_speed("the speed", speed);
  return speed * static_cast<double>(length) / reynolds;
}

}  // namespace

template <class T>
Lattice<T> lattice_for(const Flow& flow) {
  check(flow);
  const bool is_turned = flow.size[1] > flow.size[2];
  const auto turned = [&](auto triple) {
    if (is_turned) std::swap(triple[1], triple[2]);
    return triple;
  };
  const std::array<Index, 3> size = turned(flow.size);
  Lattice<T> lattice{};
  lattice.columns = static_cast<int>(size[0]);
  lattice.rows = static_cast<int>(size[1]);
  lattice.layers = size[2];
  lattice.pitch = static_cast<int>(round_up(size[0], line_cells));
  // An odd number of 32s, or the 19 planes would meet in the same sets of a cache.
  lattice.plane = static_cast<int>((divide_up(lattice.pitch * size[1], 32) | 1) * 32);
  lattice.is_periodic = turned(flow.periodic);
  lattice.lid_axis = is_turned ? 2 : 1;

  const double omega = 1 / (3 * flow.viscosity + 0.5), scale = 3 * (1 - omega / 2);
  const Triple<double> force = turned(flow.force), lid = turned(flow.lid);
  lattice.fluid.omega = T(omega);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lattice.fluid.half_force[axis] = T(force[axis] / 2);
    lattice.fluid.scaled_force[axis] = T(scale * force[axis]);
  }
  each_direction<1>([&]<int Q>() {
    lattice.fluid.push[Q] = T(weight(Q) * scale * along<Q>(force));
    if (component(Q, lattice.lid_axis) >= 0) return;
    lattice.lid[Q] = T(6 * weight(Q) * along<Q>(lid));
    lattice.beside_lid[Q] = flattened(Q, lattice.lid_axis);
  });
  return lattice;
}

// Beyond a wall it finds the box's other side, which does no harm: the wall has that link already.
template <class T>
void find_obstacles(const Parallel& threads, const Lattice<T>& lattice, const std::uint8_t* mask,
                    Interval layers, Links* links) {
  const Index columns = lattice.columns, rows = lattice.rows;
  threads.for_ranges(layers.size() * rows, divide_up(1 << 14, columns), [&](Index first, Index end) {
    for (Index row = first; row < end; ++row) {
      Links* own = links + row / rows * lattice.plane + row % rows * lattice.pitch;
      std::fill_n(own, lattice.pitch, 0);
      for (int q = 0; q < directions; ++q) {
        const Index y = (row + rows - component(q, 1)) % rows;
        const Index z = (layers.first + row / rows + lattice.layers - component(q, 2)) % lattice.layers;
        const std::uint8_t* from =
            mask + (lattice.lid_axis == 1 ? z * rows + y : y * lattice.layers + z) * columns;
        const Index shift = (columns + component(q, 0)) % columns;
        for (Index x = 0; x < shift; ++x) own[x] |= from[x + columns - shift] != 0 ? 1U << q : 0;
        for (Index x = shift; x < columns; ++x) own[x] |= from[x - shift] != 0 ? 1U << q : 0;
      }
    }
  });
}

template Lattice<float> lattice_for(const Flow&);
template Lattice<double> lattice_for(const Flow&);
template void find_obstacles(const Parallel&, const Lattice<float>&, const std::uint8_t*, Interval, Links*);
template void find_obstacles(const Parallel&, const Lattice<double>&, const std::uint8_t*, Interval, Links*);

}  // namespace detail::lbm

Flow cavity_flow(const std::array<Index, 3>& size, double reynolds, double speed) {
  return {.size = size,
          .viscosity = detail::lbm::viscosity_for(size, size[0], reynolds, speed),
          .periodic = {false, false, size[2] == 1},
          .lid = {speed, 0, 0}};
}

Flow channel_flow(const std::array<Index, 3>& size, double reynolds, double speed) {
  const double viscosity = detail::lbm::viscosity_for(size, size[1], reynolds, speed);
  const auto height = static_cast<double>(size[1]);
  return {.size = size,
          .viscosity = viscosity,
          .periodic = {true, false, true},
          .force = {8 * viscosity * speed / (height * height), 0, 0}};
}

}  // namespace yoke
