// Peer: SeqAn 2's global scores, a pair in each 16-bit lane, against yoke's on one core. SeqAn picks its
// vectors when it is compiled, so this file needs -march=native.
//   cmake --build build --target bench_seqan && build/bench/bench_seqan [PAIRS]
#include <seqan/align.h>

#include "peer.hpp"

namespace yoke::bench {
namespace {

seqan::StringSet<seqan::DnaString> to_seqan(const Ragged<char>& list) {
  seqan::StringSet<seqan::DnaString> set;
  for (Index k = 0; k < list.size(); ++k)
    seqan::appendValue(set, seqan::DnaString(std::string(list[k].data, list[k].data + list[k].size)));
  return set;
}

void compare(Index count) {
  const Context context = one_core();
  const ShortPairs reads(count);
  const auto a = to_seqan(reads.a);
  const auto b = to_seqan(reads.b);
  // The cost of opening comes last, and includes the gap's first letter.
  const seqan::Score<std::int16_t, seqan::Simple> scoring(2, -4, -2, -4 - 2);
  const auto with_seqan = [&] {
    const seqan::String<std::int16_t> scores = seqan::globalAlignmentScore(a, b, scoring, seqan::Gotoh());
    return Answers(seqan::begin(scores, seqan::Standard()), seqan::end(scores, seqan::Standard()));
  };
  race(reads.title(), reads.cells(), [&] { return scores_of(context, zipped(reads.a, reads.b)); },
       {"SeqAn", with_seqan});
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) { return yoke::bench::run_peer(count, words, yoke::bench::compare); }
