// Peer: WFA2's exact global score against yoke's, for a similar pair on one core.
//   cmake --build build --target bench_wfa2 && build/bench/bench_wfa2 [LENGTH]
#include <bindings/cpp/WFAligner.hpp>

#include "peer.hpp"

namespace yoke::bench {
namespace {

void compare(Index length) {
  const Context context = one_core();
  const Scoring scoring;
  StringPair pair = similar_dna(length);
  // WFA2 takes penalties, so a match is negative.
  wfa::WFAlignerGapAffine aligner(-scoring.match, scoring.mismatch, scoring.gap_open, scoring.gap_extend,
                                  wfa::WFAligner::Score);
  aligner.setHeuristicNone();
  const auto with_wfa2 = [&] {
    if (aligner.alignEnd2End(pair.a, pair.b) != wfa::WFAligner::StatusSuccessful) throw Error("WFA2 failed");
    return Answers{aligner.getAlignmentScore()};
  };
  race(fmt::format("global affine, {} 5% apart", length), pair.cells(),
       [&] { return Answers{align(context, pair.a, pair.b, {.score_only = true}).score}; },
       {"WFA2", with_wfa2});
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) { return yoke::bench::run_peer(count, words, yoke::bench::compare); }
