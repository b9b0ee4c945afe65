// `A [B] --zip`: which records the commands on pairs compare.
#pragma once

#include "command.hpp"
#include "yoke/table/pairs.hpp"

namespace yoke::cli {

struct Pairing {
  std::string a;
  std::optional<std::string> b;
  bool zip = false;

  /// With `optional_a`, A may be left out, and is stored there instead.
  void declare(Arguments& arguments, const std::string& formats,
               std::optional<std::string>* optional_a = nullptr) {
    const std::string help = formats + "; gzip too; - is standard input";
    if (optional_a) {
      arguments.optional("A", *optional_a, help);
    } else {
      arguments.required("A", a, help);
    }
    arguments.optional("B", b, "Each of A is compared with each of B. Without B, with each later one of A");
    arguments.flag("--zip", zip, "Compare record i of A with record i of B");
  }

  /// Before the files are read.
  void check_usage(bool are_files = true) const {
    if (zip && !b) throw UsageError("--zip needs both A and B");
    if (are_files && a == "-" && b == "-") throw UsageError("only one of A and B can be standard input");
  }

  /// Of the records of A and of B. Without B, give those of A twice. Throws FileError if they make no pairs.
  template <class A, class B>
  auto pairs(const A& first, const B& second) const {
    if (!b && first.size() == 1)
      throw FileError(a, "one record makes no pair; give a second file to compare it with");
    if (zip && first.size() != second.size()) {
      throw FileError(*b, "--zip needs as many records as " + a + " has, " + std::to_string(first.size()) +
                              ", and there are " + std::to_string(second.size()));
    }
    auto made = zip ? zipped(first, second) : across(first, second);
    if (!b) made.kind = detail::PairOrder::Kind::within;
    return made;
  }
};

}  // namespace yoke::cli
