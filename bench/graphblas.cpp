// SpGEMM against SuiteSparse:GraphBLAS, on as many threads. Both take new memory for the product, and sort
// its rows.
//   cmake --build build --target bench_graphblas && build/bench/bench_graphblas [THREADS]
#include <complex>  // which the next header would include as C
#include <numeric>

extern "C" {
#include <GraphBLAS.h>
}

#include "matrices.hpp"
#include "pair_up.hpp"
#include "yoke/jobs/spgemm.hpp"

namespace yoke::bench {
namespace {

void check(GrB_Info info) {
  if (info != GrB_SUCCESS) throw Error("GraphBLAS failed with code " + std::to_string(info));
}

GrB_Matrix imported(const SparseView<double>& a) {
  const std::vector<GrB_Index> starts(a.starts.data, a.starts.data + a.starts.size);
  const std::vector<GrB_Index> indices(a.indices.data, a.indices.data + a.entries());
  GrB_Matrix matrix{};
  check(GrB_Matrix_import_FP64(&matrix, GrB_FP64, starts.size() - 1, starts.size() - 1, starts.data(),
                               indices.data(), a.values.data, starts.size(), indices.size(), indices.size(),
                               GrB_CSR_FORMAT));
  check(GrB_Matrix_wait(matrix, GrB_MATERIALIZE));
  return matrix;
}

double race(const Context& context, const std::string& name, const Generated& generated) {
  PlacedMatrix<double> a({context, 0, 0, Memory::pageable}, generated);
  GrB_Matrix factor = imported(a.host()), theirs{};
  SparseMatrix<double> ours;
  const auto with_graphblas = [&] {
    GrB_Matrix_free(&theirs);
    check(GrB_Matrix_new(&theirs, GrB_FP64, GrB_Index(a.size), GrB_Index(a.size)));
    check(GrB_mxm(theirs, nullptr, nullptr, GrB_PLUS_TIMES_SEMIRING_FP64, factor, factor, nullptr));
    check(GrB_Matrix_wait(theirs, GrB_MATERIALIZE));
  };
  const double ratio = pair_up(
      name, [&] { ours = spgemm(context, a.host(), a.host()).product; }, "GraphBLAS", with_graphblas, 3,
      rest_for_threads);
  GrB_Index entries = 0;
  double total = 0;
  check(GrB_Matrix_nvals(&entries, theirs));
  check(GrB_Matrix_reduce_FP64(&total, nullptr, GrB_PLUS_MONOID_FP64, theirs, nullptr));
  const View<const double> values = ours.view().values;
  if (Index(entries) != values.size || total != std::accumulate(values.data, values.data + values.size, 0.0))
    throw Error("yoke and GraphBLAS disagree");
  GrB_Matrix_free(&theirs);
  GrB_Matrix_free(&factor);
  return ratio;
}

void run(int threads) {
  const Context context({.device = Device::cpu, .threads = threads});
  check(GrB_init(GrB_NONBLOCKING));
  check(GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, context.threads()));
  Ratios ratios;
  for_each_matrix(context, Sized::for_squares, [&](const std::string& name, const Generated& matrix) {
    ratios.add(race(context, name, matrix));
  });
  ratios.show("spgemm");
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_races([&] { yoke::bench::run(count > 1 ? std::stoi(words[1]) : 0); });
}
