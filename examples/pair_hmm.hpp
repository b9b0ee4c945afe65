// The forward algorithm of a pair hidden Markov model: how likely each read is with each haplotype, summed
// over all alignments. From "Biological Sequence Analysis", chapter 4. Doubles last for some hundred letters.
#pragma once

#include <vector>

#include "yoke/table/solve_batch.hpp"

struct PairHmm {
  struct Cell {
    double match, insertion, deletion;
  };
  using Reads = yoke::Reads<yoke::west, yoke::north_west, yoke::north>;

  double open = 0.02, extend = 0.3, same = 0.24, different = 0.04 / 12, alone = 0.25;

  // No alignment starts with a gap.
  YOKE_HD Cell border(yoke::Index i, yoke::Index j) const { return {i + j == 0 ? 1.0 : 0.0, 0, 0}; }
  YOKE_HD Cell operator()(const auto& at, char x, char y) const {
    const Cell diagonal = at.north_west();
    const double before =
        (1 - 2 * open) * diagonal.match + (1 - extend) * (diagonal.insertion + diagonal.deletion);
    return {yoke::where(x == y, same, different) * before,
            alone * (open * at.north().match + extend * at.north().insertion),
            alone * (open * at.west().match + extend * at.west().deletion)};
  }
};

inline std::vector<double> likelihoods(const yoke::Context& context, const yoke::Ragged<char>& reads,
                                       const yoke::Ragged<char>& haplotypes) {
  std::vector<double> list;
  yoke::solve_batch(context, PairHmm{}, yoke::across(reads, haplotypes), [&](const auto& pair) {
    list.push_back(pair.last.match + pair.last.insertion + pair.last.deletion);
  });
  return list;
}
