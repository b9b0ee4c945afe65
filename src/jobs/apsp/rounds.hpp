// The rounds of Floyd-Warshall, on a band of rows for the GPU and the rest for the CPU.
#pragma once

#include "jobs/apsp/tiles.hpp"
#include "jobs/arrays/choice.hpp"
#include "jobs/arrays/steps.hpp"

namespace yoke::detail::closure {

/// Either may be empty. Their memory is the steps'.
template <class Cell>
struct Bands {
  Band<Cell> gpu, cpu;
};

Costs costs_of(const Context& context, Index vertices, Index cell_bytes);

/// The arcs are on the host, and outlive the steps. Each round advances the steps' monitor by one.
template <class Cell>
Bands<Cell> run_rounds(Steps& steps, const Arcs<Cell>& arcs);

}  // namespace yoke::detail::closure
