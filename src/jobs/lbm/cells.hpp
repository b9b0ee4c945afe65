// What a GPU's thread does for one cell: a step, the start, and a look at the fluid. Each returns its gauge.
#pragma once

#include "jobs/lbm/lattice.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::lbm {

/// Streaming and collision in one pass: it reads 19 populations, and writes 19.
template <class T>
struct Step {
  Lattice<T> lattice;

  YOKE_HD slabs::Gauge operator()(const slabs::Pass& pass, Index layer, int y, int x) const {
    const Row<T> row(lattice, pass, layer, y);
    const Links links =
        row.walls | lattice.walls_of_column(x) | (row.obstacles != nullptr ? row.obstacles[x] : 0);
    if ((links & solid) != 0) return 0;
    const int last = lattice.columns - 1;
    const std::array<int, 3> columns{x == last ? 0 : x + 1, x, x == 0 ? last : x - 1};
    Populations<T> f;
    each_direction([&]<int Q>() {
      const T* streamed = row.template source<Q>(lattice) + columns[1 + component(Q, 0)];
      f[Q] = *((links >> Q & 1) != 0 ? row.template mirror<Q>(lattice) + x : streamed);
    });
    if (row.has_lid)
      each_direction(
          [&]<int Q>() { f[Q] += (links >> lattice.beside_lid[Q] & 1) != 0 ? T(0) : lattice.lid[Q]; });
    const Moments<T> moments = moments_of(f, lattice.fluid.half_force);
    relax(f, moments, lattice.fluid);
    each_direction([&]<int Q>() { row.to[Q * lattice.plane + x] = f[Q]; });
    return pass.gauge != nullptr ? gauge_of(moments) : 0;
  }
};

/// The fields of some layers, in the caller's order of cells and of axes. Either may be null.
template <class T>
struct Fields {
  T* density;
  T* velocity;
  Interval layers;

  YOKE_HD Index cell(const Lattice<T>& lattice, Index layer, int y, int x) const {
    const Index own = layer - layers.first;
    return (lattice.lid_axis == 1 ? own * lattice.rows + y : y * layers.size() + own) * lattice.columns + x;
  }
  YOKE_HD T& speed(const Lattice<T>& lattice, Index cell, std::size_t axis) const {
    return velocity[3 * cell + static_cast<Index>(axis == 0 || lattice.lid_axis == 1 ? axis : 3 - axis)];
  }
};

template <class T>
struct Start {
  Lattice<T> lattice;
  Fields<T> fields;

  YOKE_HD slabs::Gauge operator()(const slabs::Pass& pass, Index layer, int y, int x) const {
    const Row<T> row(lattice, pass, layer, y);
    if (row.obstacles != nullptr && (row.obstacles[x] & solid) != 0) return 0;
    const Index cell = fields.cell(lattice, layer, y, x);
    Moments<T> given{fields.density != nullptr ? fields.density[cell] - T(1) : T(0), {}};
    Moments<T> collided = given;  // which has had the second half of a step's force
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (fields.velocity != nullptr) given.velocity[axis] = fields.speed(lattice, cell, axis);
      collided.velocity[axis] = given.velocity[axis] + lattice.fluid.half_force[axis] / (T(1) + given.excess);
    }
    Populations<T> f{};
    relax(f, collided, Fluid<T>{T(1), {}, {}, {}});
    each_direction([&]<int Q>() { row.to[Q * lattice.plane + x] = f[Q]; });
    return given.excess < highest<T> ? gauge_of(given) : slabs::gauge_of(highest<T>);
  }
};

template <class T>
struct Observe {
  Lattice<T> lattice;
  Fields<T> fields;

  YOKE_HD slabs::Gauge operator()(const slabs::Pass& pass, Index layer, int y, int x) const {
    const Row<T> row(lattice, pass, layer, y);
    Moments<T> moments{T(-1), {}};
    if (row.obstacles == nullptr || (row.obstacles[x] & solid) == 0) {
      Populations<T> f;
      each_direction([&]<int Q>() { f[Q] = row.to[Q * lattice.plane + x]; });
      const Triple<T>& half = lattice.fluid.half_force;
      moments = moments_of(f, Triple<T>{-half[0], -half[1], -half[2]});
    }
    const Index cell = fields.cell(lattice, layer, y, x);
    if (fields.density != nullptr) fields.density[cell] = T(1) + moments.excess;
    for (std::size_t axis = 0; axis < 3 && fields.velocity != nullptr; ++axis)
      fields.speed(lattice, cell, axis) = moments.velocity[axis];
    return 0;
  }
};

/// `Cell` is one of the three above.
template <class Cell>
void each_cell_on_host(const Cell& cell, const slabs::Pass& pass);
template <class Cell>
void each_cell_on_gpu(const Cell& cell, const slabs::Pass& pass, Stream stream);

/// The step again, in vectors.
template <class T>
void step_on_cpu(Isa isa, const Lattice<T>& lattice, const slabs::Pass& pass);

}  // namespace yoke::detail::lbm
