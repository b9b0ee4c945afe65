// The jobs on sparse matrices and graphs: of `rows` rows with about `columns` entries in each.
#pragma once

#include "workloads/generators.hpp"
#include "workloads/workload.hpp"

namespace yoke::bench {

/// Of doubles, on R-MAT and on a mesh. The plan is made beforehand, and a cell is an entry.
std::unique_ptr<Workload> rmat_spmv(const Setup& setup);
std::unique_ptr<Workload> mesh_spmv(const Setup& setup);
/// The matrix's square. A cell is a product of two entries.
std::unique_ptr<Workload> rmat_spgemm(const Setup& setup);
std::unique_ptr<Workload> mesh_spgemm(const Setup& setup);
/// A cell is an arc.
std::unique_ptr<Workload> rmat_components(const Setup& setup);
std::unique_ptr<Workload> mesh_components(const Setup& setup);
/// Of `rows` times `columns` nodes.
std::unique_ptr<Workload> list_ranking(const Setup& setup);
/// On uniformly random arcs, in int32, floats and doubles. A cell is an update, of which there are `rows`
/// cubed.
std::unique_ptr<Workload> integer_apsp(const Setup& setup);
std::unique_ptr<Workload> float_apsp(const Setup& setup);
std::unique_ptr<Workload> double_apsp(const Setup& setup);
/// The baseline: the triple loop, with the two inner ones in parallel.
std::unique_ptr<Workload> looped_apsp(const Setup& setup);

/// Eighths, times `scale`.
template <class T>
std::vector<T> values_of(const Context& context, Index count, unsigned seed, double scale = 1) {
  const std::vector<double> wide = eighths(context, count, seed);
  std::vector<T> values(wide.size());
  for (std::size_t k = 0; k < wide.size(); ++k) values[k] = static_cast<T>(scale * wide[k]);
  return values;
}

class PlacedPattern {
 public:
  PlacedPattern(const Setup& setup, Generated generated)
      : size(generated.size()),
        starts(setup, std::move(generated.starts)),
        indices(setup, std::move(generated.indices)) {}

  SparsePattern pattern() { return {size, size, starts.view(), indices.view()}; }
  SparsePattern host_pattern() { return {size, size, starts.host(), indices.host()}; }

  Index size;
  Placed<Index> starts;
  Placed<std::int32_t> indices;
};

template <class T>
class PlacedMatrix : public PlacedPattern {
 public:
  PlacedMatrix(const Setup& setup, Generated generated, double scale = 1)
      : PlacedPattern(setup, std::move(generated)),
        values(setup, values_of<T>(setup.context, std::ssize(indices.host()), 1, scale)) {}

  SparseView<T> view() { return {pattern(), values.view()}; }
  SparseView<T> host() { return {host_pattern(), values.host()}; }

  Placed<T> values;
};

}  // namespace yoke::bench
