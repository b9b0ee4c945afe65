// SpMV against Eigen's, with rows as its major order and OpenMP on as many threads as yoke has.
//   cmake --build build --target bench_eigen && build/bench/bench_eigen [THREADS]
#include <Eigen/SparseCore>

#include "matrices.hpp"
#include "pair_up.hpp"
#include "yoke/jobs/spmv.hpp"

namespace yoke::bench {
namespace {

template <class T>
double race(const Context& context, const std::string& name, const Generated& generated) {
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  PlacedMatrix<T> a({context, 0, 0, Memory::pageable}, generated);
  const std::vector<int> starts(generated.starts.begin(), generated.starts.end());
  const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
      a.size, a.size, starts.back(), starts.data(), a.indices.host().data(), a.values.host().data());
  const std::vector<T> x = values_of<T>(context, a.size, 2);
  Vector ours(a.size), theirs(a.size);
  const SpmvPlan<T> plan(context, a.host());
  const double ratio = pair_up(
      std::to_string(8 * sizeof(T)) + " bits, " + name,
      [&] { plan.apply(context, x, {ours.data(), a.size}); }, "Eigen",
      [&] { theirs.noalias() = matrix * Eigen::Map<const Vector>(x.data(), a.size); }, 9, rest_for_threads);
  // Eigen's plain sum of a full row of floats is far from exact.
  if (!ours.tail(a.size - 1).isApprox(theirs.tail(a.size - 1))) throw Error("yoke and Eigen disagree");
  return ratio;
}

void run(int threads) {
  const Context context({.device = Device::cpu, .threads = threads});
  Eigen::setNbThreads(context.threads());
  Ratios floats, doubles;
  for_each_matrix(context, Sized::for_vectors, [&](const std::string& name, const Generated& matrix) {
    floats.add(race<float>(context, name, matrix));
    doubles.add(race<double>(context, name, matrix));
  });
  floats.show("32 bits");
  doubles.show("64 bits");
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_races([&] { yoke::bench::run(count > 1 ? std::stoi(words[1]) : 0); });
}
