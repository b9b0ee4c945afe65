#include "yoke/jobs/scan.hpp"

#include "number_list.hpp"

namespace yoke::cli {
namespace {

class Scan final : public Command {
 public:
  Help help() const override {
    return {"scan", "Running sums, minima or maxima of a list of numbers",
            "yoke scan examples/costs.csv --flat --op max"};
  }

  void declare(Arguments& arguments) override {
    list_.declare(arguments);
    arguments.one_of("--op", op_, {"sum", "min", "max"},
                     "Integers are summed in 64 bits, and overflow is an error");
    arguments.flag("--exclusive", options_.exclusive, "Leave each number out of its own result");
  }

  void run(const Session& session) override {
    options_.op = op_ == "sum" ? ScanOp::sum : op_ == "min" ? ScanOp::min : ScanOp::max;
    std::visit([&](const auto& values) { scan_list(session, values); }, list_.read(session));
  }

 private:
  template <class T>
  void scan_list(const Session& session, const Matrix<T>& values) const {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
      if (options_.op == ScanOp::sum) {
        Matrix<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>> wide(values.rows(),
                                                                                          values.columns());
        std::ranges::copy(values.elements(), wide.data());
        return scan_list(session, wide);
      }
    }
    Matrix<T> results(values.rows(), values.columns());
    const auto job = [&] {
      return scan(session.context, values.elements(), results.elements(), options_).report;
    };
    list_.write(session, results, blaming(list_.input(), job));
  }

  NumberList list_;
  std::string op_ = "sum";
  ScanOptions options_;
};

}  // namespace

std::unique_ptr<Command> scan_command() { return std::make_unique<Scan>(); }

}  // namespace yoke::cli
