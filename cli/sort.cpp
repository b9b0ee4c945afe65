#include "yoke/jobs/sort.hpp"

#include "number_list.hpp"

namespace yoke::cli {
namespace {

class Sort final : public Command {
 public:
  Help help() const override {
    return {"sort", "Sort a list of numbers, with any NaNs last",
            "yoke sort examples/costs.csv --column 1 --descending"};
  }

  void declare(Arguments& arguments) override {
    list_.declare(arguments);
    arguments.flag("--descending", options_.descending, "The greatest first");
    arguments.flag("--indices", wants_indices_,
                   "Write where each sorted number was, counted from 0; equal numbers keep their order");
  }

  void run(const Session& session) override {
    std::visit([&](const auto& keys) { sort_list(session, keys); }, list_.read(session));
  }

 private:
  template <class T>
  void sort_list(const Session& session, const Matrix<T>& keys) const {
    if (wants_indices_) {
      Matrix<Index> indices(keys.rows(), keys.columns());
      return list_.write(session, indices,
                         argsort(session.context, keys.elements(), indices.elements(), options_).report);
    }
    Matrix<T> sorted(keys.rows(), keys.columns());
    list_.write(session, sorted,
                yoke::sort(session.context, keys.elements(), sorted.elements(), options_).report);
  }

  NumberList list_;
  SortOptions options_;
  bool wants_indices_ = false;
};

}  // namespace

std::unique_ptr<Command> sort_command() { return std::make_unique<Sort>(); }

}  // namespace yoke::cli
