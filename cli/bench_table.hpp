// The lines that `yoke bench` prints.
#pragma once

#include <string_view>

#include "output.hpp"
#include "workloads/timing.hpp"

namespace yoke::cli {

struct BenchLine {
  std::string_view job;
  Index rows, columns;
  Index cells;                ///< In all of its tables, whole.
  std::string_view schedule;  ///< Empty for the plain loop, batches and shared work.
  std::string_view device, memory;
  const bench::Timing& timing;
  JsonFields more{};
};

class BenchTable {
 public:
  explicit BenchTable(bool json) : json_(json) {}

  void add(const BenchLine& line);

 private:
  bool json_;
  bool has_header_ = false;
};

}  // namespace yoke::cli
