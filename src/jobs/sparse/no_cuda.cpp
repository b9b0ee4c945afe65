// In a build without CUDA, this stands for the .cu files of the jobs on sparse matrices and graphs.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/apsp/tiles.hpp"
#include "jobs/components/forest.hpp"
#include "jobs/rank/pieces.hpp"
#include "jobs/spgemm/rows.hpp"
#include "jobs/spmv/slices.hpp"

namespace yoke::detail::closure {

template <class Cell>
void OnGpu<Cell>::fill(const Band<Cell>& /*band*/, const Arcs<Cell>& /*arcs*/, Stream /*stream*/) {
  refuse();
}

template <class Cell>
void OnGpu<Cell>::make_panel(const Band<Cell>& /*band*/, Index /*round*/, Cell* /*panel*/,
                             Stream /*stream*/) {
  refuse();
}

template <class Cell>
void OnGpu<Cell>::relax(const Band<Cell>& /*band*/, Index /*round*/, const Cell* /*panel*/,
                        Stream /*stream*/) {
  refuse();
}

template <class Cell, class T>
void RestoringOnGpu<Cell, T>::launch(const Restoring<Cell, T>& /*restoring*/, Interval /*rows*/, T* /*out*/,
                                     Index /*stride*/, Stream /*stream*/) {
  refuse();
}

template struct OnGpu<std::int32_t>;
template struct OnGpu<std::int64_t>;
template struct OnGpu<float>;
template struct OnGpu<double>;
template struct RestoringOnGpu<std::int32_t, std::int32_t>;
template struct RestoringOnGpu<std::int32_t, std::int64_t>;
template struct RestoringOnGpu<std::int32_t, double>;
template struct RestoringOnGpu<std::int64_t, std::int32_t>;
template struct RestoringOnGpu<std::int64_t, std::int64_t>;
template struct RestoringOnGpu<float, float>;
template struct RestoringOnGpu<double, double>;

}  // namespace yoke::detail::closure

namespace yoke::detail::joining {

void launch_planting(const Forest& /*forest*/, Vertex /*anchor*/, const Rows& /*graph*/, Totals* /*totals*/,
                     Stream /*stream*/) {
  refuse();
}

void launch_joining(const Forest& /*forest*/, const Rows& /*rows*/, Totals* /*totals*/, Stream /*stream*/) {
  refuse();
}

void launch_labelling(const Forest& /*forest*/, Totals* /*totals*/, Stream /*stream*/) { refuse(); }

void launch_export(const Forest& /*forest*/, Link* /*links*/, Totals* /*totals*/, Stream /*stream*/) {
  refuse();
}

}  // namespace yoke::detail::joining

namespace yoke::detail::ranking {

template <class T>
void OnGpu<T>::launch_copy(const T* /*successors*/, const List<T>& /*list*/, Stream /*stream*/) {
  refuse();
}

template <class T>
void OnGpu<T>::launch_walks(const List<T>& /*list*/, Interval /*blocks*/, relaxed::Counter* /*ticket*/,
                            int /*processors*/, Stream /*stream*/) {
  refuse();
}

template <class T>
void OnGpu<T>::launch_ranking(const List<T>& /*list*/, Index /*pieces*/, Piece<T>* /*scratch*/, T* /*firsts*/,
                              Stream /*stream*/) {
  refuse();
}

template <class T>
void OnGpu<T>::launch_extension(const List<T>& /*list*/, Interval /*nodes*/, const T* /*others*/,
                                const T* /*firsts*/, Stream /*stream*/) {
  refuse();
}

template struct OnGpu<std::int32_t>;
template struct OnGpu<std::int64_t>;

}  // namespace yoke::detail::ranking

namespace yoke::detail::products {

void launch_check(const SparsePattern& /*pattern*/, Totals* /*totals*/, Stream /*stream*/) { refuse(); }

void launch_weighing(const SparsePattern& /*a*/, const SparsePattern& /*b*/, Index* /*terms*/,
                     const Totals* /*totals*/, Stream /*stream*/) {
  refuse();
}

Index scratch_bytes(Index /*rows*/) { refuse(); }

void launch_counting(const SparsePattern& /*a*/, const SparsePattern& /*b*/, const Counting& /*rows*/,
                     Launching /*launching*/) {
  refuse();
}

template <class T>
void launch_filling(const Factors<T>& /*factors*/, const Filling<T>& /*rows*/, Launching /*launching*/) {
  refuse();
}

template void launch_filling(const Factors<float>&, const Filling<float>&, Launching);
template void launch_filling(const Factors<double>&, const Filling<double>&, Launching);

}  // namespace yoke::detail::products

namespace yoke::detail::slicing {

template <class T>
void launch_product(const Slices<T>& /*slices*/, Index /*count*/, const Vectors<T>& /*vectors*/,
                    Stream /*stream*/) {
  refuse();
}

template void launch_product(const Slices<float>&, Index, const Vectors<float>&, Stream);
template void launch_product(const Slices<double>&, Index, const Vectors<double>&, Stream);

}  // namespace yoke::detail::slicing
