#include <algorithm>
#include <map>

#include "workloads/large.hpp"
#include "workloads/sparse.hpp"
#include "yoke/jobs/spgemm.hpp"
#include "yoke/jobs/spmv.hpp"

namespace yoke::bench {
namespace {

// A plan belongs to its context, and `auto` runs in one of its own.
class Spmv final : public Workload {
 public:
  Spmv(const Setup& setup, Generated generated)
      : context_(setup.context),
        matrix_({setup.context, 0, 0, Memory::pageable}, std::move(generated)),
        x_(setup, values_of<double>(context_, matrix_.size, 2)),
        y_(setup, std::vector<double>(x_.host().size())),
        entries_(matrix_.pattern().entries()) {}

  std::optional<Index> cell_count() const override { return entries_; }

  Report run(const Context& on) override {
    const SpmvPlan<double>& plan = plans_.try_emplace(&on.runtime(), on, matrix_.host()).first->second;
    return plan.apply(on, x_.view(), y_.view()).report;
  }

  void run_plain() override {
    const SparseView<double> a = matrix_.host();
    const double* x = x_.host().data();
    for (Index row = 0; row < a.rows; ++row) {
      double sum = 0;
      for (Index k = a.starts.data[row]; k < a.starts.data[row + 1]; ++k)
        sum += a.values.data[k] * x[a.indices.data[k]];
      y_.host().data()[row] = sum;
    }
    y_.hold();
  }

  double take_answer() override { return take_digest(context_, y_); }

 private:
  Context context_;
  PlacedMatrix<double> matrix_;
  Placed<double> x_, y_;
  Index entries_;
  std::map<const void*, SpmvPlan<double>> plans_;
};

// The product goes to memory that is taken beforehand, as the other workloads' outputs do.
class Spgemm final : public Workload {
 public:
  Spgemm(const Setup& setup, Generated generated)
      : context_(setup.context),
        matrix_(setup, std::move(generated)),
        starts_(setup, std::vector<Index>(matrix_.starts.host().size())),
        indices_(setup, std::vector<std::int32_t>(product_entries())),
        values_(setup, std::vector<double>(indices_.host().size())) {
    const Index* starts = matrix_.starts.host().data();
    for (const Index via : matrix_.indices.host()) terms_ += starts[via + 1] - starts[via];
  }

  std::optional<Index> cell_count() const override { return terms_; }
  Index most_plain_cells() const override { return Index{1} << 24; }

  Report run(const Context& on) override {
    const auto room = [&](Index /*entries*/) {
      return SparseArrays<double>{starts_.view(), indices_.view(), values_.view()};
    };
    return spgemm(on, matrix_.view(), matrix_.view(), {.room = room}).report;
  }

  // Gustavson's, with a sort for each row.
  void run_plain() override {
    const SparseView<double> a = matrix_.host();
    std::vector<double> sums(static_cast<std::size_t>(a.rows));
    std::int32_t* const indices = indices_.host().data();
    Index end = 0;
    for (Index row = 0; row < a.rows; ++row) {
      const Index first = end;
      for (Index k = a.starts.data[row]; k < a.starts.data[row + 1]; ++k) {
        const Index via = a.indices.data[k];
        for (Index j = a.starts.data[via]; j < a.starts.data[via + 1]; ++j) {
          double& sum = sums.data()[a.indices.data[j]];
          if (sum == 0) indices[end++] = a.indices.data[j];  // every value is positive
          sum += a.values.data[k] * a.values.data[j];
        }
      }
      std::sort(indices + first, indices + end);
      for (Index k = first; k < end; ++k)
        values_.host().data()[k] = std::exchange(sums.data()[indices[k]], 0);
      starts_.host().data()[row + 1] = end;
    }
    starts_.hold();
    indices_.hold();
    values_.hold();
  }

  double take_answer() override {
    return take_digest(context_, starts_) + take_digest(context_, indices_) + take_digest(context_, values_);
  }

 private:
  std::size_t product_entries() {
    return static_cast<std::size_t>(
        spgemm(context_.on(Device::cpu), matrix_.host(), matrix_.host()).product.entries());
  }

  Context context_;
  PlacedMatrix<double> matrix_;
  Placed<Index> starts_;
  Placed<std::int32_t> indices_;
  Placed<double> values_;
  Index terms_ = 0;
};

}  // namespace

std::unique_ptr<Workload> rmat_spmv(const Setup& setup) {
  return std::make_unique<Spmv>(setup, rmat(setup.context, setup.rows, setup.columns));
}
std::unique_ptr<Workload> mesh_spmv(const Setup& setup) {
  return std::make_unique<Spmv>(setup, mesh(setup.context, setup.rows, mesh_with(setup.columns)));
}
std::unique_ptr<Workload> rmat_spgemm(const Setup& setup) {
  return std::make_unique<Spgemm>(setup, rmat(setup.context, setup.rows, setup.columns));
}
std::unique_ptr<Workload> mesh_spgemm(const Setup& setup) {
  return std::make_unique<Spgemm>(setup, mesh(setup.context, setup.rows, mesh_with(setup.columns)));
}

}  // namespace yoke::bench
