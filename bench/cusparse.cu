// SpMV and SpGEMM against cuSPARSE, and list ranking against pointer jumping, with all data on the GPU.
// Both sides are timed on the host, to the end of their work. cuSPARSE has indices of 32 bits throughout and
// all its memory beforehand. Of its two methods for SpMV, the faster counts.
//   cmake --build build --target bench_cusparse && build/bench/bench_cusparse [spmv|spgemm|rank]
#include <cusparse.h>

#include <cmath>

#include "matrices.hpp"
#include "pair_up.hpp"
#include "workloads/large.hpp"
#include "yoke/jobs/rank.hpp"
#include "yoke/jobs/spgemm.hpp"
#include "yoke/jobs/spmv.hpp"

namespace yoke::bench {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw Error(what + " failed");
}
void check(cusparseStatus_t status) {
  require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}
void finish() { require(cudaDeviceSynchronize() == cudaSuccess, "a kernel"); }

template <class T>
constexpr cudaDataType type_of = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
constexpr cusparseOperation_t as_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

// A node's link and its distance along it, in one word. The tail links to itself.
__global__ void start_jumping(const int* successors, int2* links, int size) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node < size) links[node] = successors[node] < 0 ? make_int2(node, 0) : make_int2(successors[node], 1);
}
__global__ void jump(const int2* __restrict__ from, int2* __restrict__ to, int size) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= size) return;
  const int2 own = from[node], next = from[own.x];
  to[node] = make_int2(next.x, own.y + next.y);
}
__global__ void end_jumping(const int2* links, int* ranks, int size) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node < size) ranks[node] = size - 1 - links[node].y;
}

class Races {
 public:
  Races() { check(cusparseCreate(&handle_)); }

  template <class T>
  double spmv(const std::string& name, const Generated& generated) {
    PlacedMatrix<T> a(setup_, generated);
    Placed<T> x(setup_, values_of<T>(context_, a.size, 2)), ours = zeros<T>(a.size),
                                                            theirs = zeros<T>(a.size);
    Placed<int> starts(setup_, {generated.starts.begin(), generated.starts.end()});
    const SpmvPlan<T> plan(context_, a.host());
    cusparseDnVecDescr_t in{}, out{};
    check(cusparseCreateDnVec(&in, a.size, x.view().data, type_of<T>));
    check(cusparseCreateDnVec(&out, a.size, theirs.view().data, type_of<T>));
    const T one = 1, zero = 0;
    double worst = 1e9;
    for (const cusparseSpMVAlg_t method : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
      const cusparseSpMatDescr_t matrix = describe(a.size, starts, a.indices, a.values);
      const auto call = [&](auto function, auto last) {
        check(function(handle_, as_is, &one, matrix, in, &zero, out, type_of<T>, method, last));
      };
      std::size_t bytes = 0;
      call(cusparseSpMV_bufferSize, &bytes);
      const Buffer<char> room = scratch(bytes);
      call(cusparseSpMV_preprocess, room.data());
      const auto with_cusparse = [&] {
        call(cusparseSpMV, room.data());
        finish();
      };
      worst = std::min(
          worst, pair_up(
                     "spmv, " + std::to_string(8 * sizeof(T)) + " bits, " + name,
                     [&] { plan.apply(context_, x.view(), ours.view()); },
                     method == CUSPARSE_SPMV_CSR_ALG1 ? "cuSPARSE 1" : "cuSPARSE 2", with_cusparse, 31));
    }
    ours.pull(context_);
    theirs.pull(context_);
    const auto is_near = [](T own, T other) { return std::abs(own - other) <= T(1e-3) * other; };
    require(std::ranges::equal(ours.host(), theirs.host(), is_near), "the comparison");
    return worst;
  }

  double spgemm(const std::string& name, const Generated& generated) {
    PlacedMatrix<double> a(setup_, generated);
    Placed<int> starts(setup_, {generated.starts.begin(), generated.starts.end()}),
        their_starts = zeros<int>(a.size + 1);
    SparseMatrix<double> ours = yoke::spgemm(context_, a.view(), a.view()).product;
    const SparseArrays<double> arrays = ours.arrays();
    Placed<int> indices = zeros<int>(ours.entries());
    Placed<double> values = zeros<double>(ours.entries());
    const cusparseSpMatDescr_t factor = describe(a.size, starts, a.indices, a.values);
    const double one = 1, zero = 0;
    std::optional<Buffer<char>> first_room, second_room;
    const auto with_cusparse = [&] {
      cusparseSpMatDescr_t product{};
      cusparseSpGEMMDescr_t state{};
      check(cusparseCreateCsr(&product, a.size, a.size, 0, their_starts.view().data, nullptr, nullptr,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
      check(cusparseSpGEMM_createDescr(&state));
      const auto call = [&](auto function, auto... last) {
        check(function(handle_, as_is, as_is, &one, factor, factor, &zero, product, CUDA_R_64F,
                       CUSPARSE_SPGEMM_DEFAULT, state, last...));
      };
      const auto step = [&](auto function, std::optional<Buffer<char>>& room) {
        std::size_t bytes = 0;
        call(function, &bytes, nullptr);
        if (!room) room = scratch(bytes);
        call(function, &bytes, room->data());
      };
      step(cusparseSpGEMM_workEstimation, first_room);
      step(cusparseSpGEMM_compute, second_room);
      check(
          cusparseCsrSetPointers(product, their_starts.view().data, indices.view().data, values.view().data));
      call(cusparseSpGEMM_copy);
      finish();
      cusparseSpGEMM_destroyDescr(state);
      cusparseDestroySpMat(product);
    };
    const double ratio = pair_up(
        "spgemm, " + name + ", to " + std::to_string(ours.entries()),
        [&] { yoke::spgemm(context_, a.view(), a.view(), {.room = [&](Index) { return arrays; }}); },
        "cuSPARSE", with_cusparse, 7);
    require_same(arrays.indices, indices);
    require_same(arrays.values, values);
    return ratio;
  }

  void rank() {
    constexpr int size = 1 << 27, threads = 256;
    Placed<int> successors(setup_, random_list(context_, size).successors), ours = zeros<int>(size),
                                                                            theirs = zeros<int>(size);
    const Buffer<int2> links(context_, 2 * Index{size}, Location::gpu());
    const auto by_jumping = [&] {
      int2 *from = links.data(), *to = from + size;
      start_jumping<<<size / threads, threads>>>(successors.view().data, from, size);
      for (int reach = 1; reach < size; reach *= 2, std::swap(from, to))
        jump<<<size / threads, threads>>>(from, to, size);
      end_jumping<<<size / threads, threads>>>(from, theirs.view().data, size);
      finish();
    };
    pair_up(
        "rank, 2^27 nodes", [&] { yoke::rank(context_, successors.view(), ours.view()); }, "pointer jumping",
        by_jumping, 7);
    require_same(ours.view(), theirs);
  }

  const Context& context() const { return context_; }

 private:
  template <class T>
  Placed<T> zeros(Index size) {
    return {setup_, std::vector<T>(size)};
  }
  Buffer<char> scratch(std::size_t bytes) { return {context_, static_cast<Index>(bytes), Location::gpu()}; }

  template <class T>
  void require_same(View<T> ours, Placed<T>& theirs) {
    const double expected = take_digest(context_, theirs);
    copy<T>(context_, ours, theirs.view());
    require(take_digest(context_, theirs) == expected, "the comparison");
  }

  template <class T>
  static cusparseSpMatDescr_t describe(Index size, Placed<int>& starts, Placed<int>& indices,
                                       Placed<T>& values) {
    cusparseSpMatDescr_t matrix{};
    check(cusparseCreateCsr(&matrix, size, size, indices.view().size, starts.view().data, indices.view().data,
                            values.view().data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, type_of<T>));
    return matrix;
  }

  Context context_{{.device = Device::gpu}};
  Setup setup_{context_, 0, 0, Memory::gpu};
  cusparseHandle_t handle_{};
};

void run(const std::string& only) {
  Races races;
  if (only.empty() || only == "spmv") {
    Ratios floats, doubles;
    for_each_matrix(races.context(), Sized::for_vectors,
                    [&](const std::string& name, const Generated& matrix) {
                      floats.add(races.spmv<float>(name, matrix));
                      doubles.add(races.spmv<double>(name, matrix));
                    });
    floats.show("spmv, 32 bits");
    doubles.show("spmv, 64 bits");
  }
  if (only.empty() || only == "spgemm") {
    Ratios ratios;
    for_each_matrix(
        races.context(), Sized::for_squares,
        [&](const std::string& name, const Generated& matrix) { ratios.add(races.spgemm(name, matrix)); });
    ratios.show("spgemm");
  }
  if (only.empty() || only == "rank") races.rank();
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_races([&] { yoke::bench::run(count > 1 ? words[1] : ""); });
}
