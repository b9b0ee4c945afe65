#include "workloads/scan.hpp"

#include <numeric>

#include "workloads/arrays.hpp"
#include "yoke/jobs/scan.hpp"

namespace yoke::bench {
namespace {

class Scan final : public ScanWorkload {
 public:
  Scan(const Setup& setup, ScanOp op) : ScanWorkload(setup, op == ScanOp::min), op_(op) {}

  Report run(const Context& on) override { return scan(on, in.view(), out.view(), {op_}).report; }

  void run_plain() override {
    const auto with = [&](auto op) {
      std::partial_sum(in.host().begin(), in.host().end(), out.host().begin(), op);
    };
    op_ == ScanOp::sum ? with(std::plus<>()) : with([](int a, int b) { return std::min(a, b); });
    out.hold();
  }

 private:
  ScanOp op_;
};

}  // namespace

std::unique_ptr<Workload> running_sums(const Setup& setup) {
  return std::make_unique<Scan>(setup, ScanOp::sum);
}
std::unique_ptr<Workload> running_minima(const Setup& setup) {
  return std::make_unique<Scan>(setup, ScanOp::min);
}

}  // namespace yoke::bench
