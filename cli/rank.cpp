#include "yoke/jobs/rank.hpp"

#include <fmt/core.h>

#include <cmath>

#include "number_list.hpp"

namespace yoke::cli {
namespace {

class Rank final : public Command {
 public:
  Help help() const override {
    return {"rank", "Each node's distance from the head of a linked list, given each one's successor or -1",
            "yoke rank examples/successors.txt"};
  }

  void declare(Arguments& arguments) override { list_.declare(arguments); }

  void run(const Session& session) override {
    const auto rank_list = [&](const auto& given) {
      if (std::ssize(given.elements()) <= most_int32_nodes) return rank_as<std::int32_t>(session, given);
      rank_as<std::int64_t>(session, given);
    };
    std::visit(rank_list, list_.read(session));
  }

 private:
  template <class Node, class Given>
  void rank_as(const Session& session, const Matrix<Given>& given) const {
    if constexpr (std::is_same_v<Node, Given>) {
      Matrix<Node> ranks(given.rows(), given.columns());
      const auto job = [&] { return rank(session.context, given.elements(), ranks.elements()).report; };
      list_.write(session, ranks, blaming(list_.input(), job));
    } else {
      rank_as<Node>(session, nodes_of<Node>(given.elements()));
    }
  }

  template <class Node, class Given>
  Matrix<Node> nodes_of(std::span<const Given> given) const {
    Matrix<Node> nodes(std::ssize(given), 1);
    for (Index k = 0; const Given value : given) {
      const auto number = static_cast<double>(value);
      if (number < -1 || number >= static_cast<double>(nodes.rows()) || number != std::trunc(number)) {
        throw FileError(
            input_name(list_.input()),
            fmt::format("node {} has the successor {}, which is neither -1 nor a node from 0 to {}", k, value,
                        nodes.rows() - 1));
      }
      nodes(k++, 0) = static_cast<Node>(value);
    }
    return nodes;
  }

  NumberList list_;
};

}  // namespace

std::unique_ptr<Command> rank_command() { return std::make_unique<Rank>(); }

}  // namespace yoke::cli
