// The workloads on slabs. Each is timed from its inputs to its outputs, and a cell counts once in each step.
#pragma once

#include "workloads/workload.hpp"

namespace yoke::bench {

/// A cubic cavity of about `rows` x `columns` cells, from a random start.
std::unique_ptr<Workload> float_cavity(const Setup& setup);
std::unique_ptr<Workload> double_cavity(const Setup& setup);

/// Sweeps of a random grid of doubles.
std::unique_ptr<Workload> red_black_sweeps(const Setup& setup);
std::unique_ptr<Workload> jacobi_sweeps(const Setup& setup);
std::unique_ptr<Workload> lexicographic_sweeps(const Setup& setup);

/// From -`most` to `most`.
template <class T>
std::vector<T> random_field(const Context& context, Index count, double most);

}  // namespace yoke::bench
