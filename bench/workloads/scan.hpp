// What the scans have in common.
#pragma once

#include "workloads/large.hpp"

namespace yoke::bench {

class ScanWorkload : public Workload {
 public:
  /// Its sums stay within 32 bits, and its minimum keeps falling.
  ScanWorkload(const Setup& setup, bool falls)
      : context(setup.context),
        in(setup, made_values(context, setup.rows * setup.columns,
                              [falls](Index k, std::uint64_t bits) {
                                return static_cast<int>(static_cast<Index>(bits % 2001) - 1000 -
                                                        (falls ? k / 64 : 0));
                              })),
        out(setup, std::vector<int>(in.host().size())) {}

  Index most_plain_cells() const override { return Index{1} << 40; }
  double take_answer() override { return take_digest(context, out); }

  Context context;
  Placed<int> in, out;
};

}  // namespace yoke::bench
