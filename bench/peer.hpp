// What the peers on strings share: their inputs, and a race against yoke on one core.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "workloads/similar.hpp"
#include "workloads/timing.hpp"
#include "yoke/jobs/align.hpp"

namespace yoke::bench {

/// One number for each pair.
using Answers = std::vector<Index>;

struct Runner {
  std::string name;
  std::function<Answers()> run;
};

inline Context one_core() { return Context({.device = Device::cpu, .threads = 1}); }

struct StringPair {
  std::string a, b;

  double cells() const { return static_cast<double>(a.size() * b.size()); }
};

inline StringPair unrelated_dna(Index length) {
  return {Strings(1).random(length), Strings(2).random(length)};
}

/// 5% apart.
inline StringPair similar_dna(Index length) {
  const std::string a = Strings(1).random(length);
  return {a, Strings(2).mutated(a, 0.05)};
}

inline Ragged<char> random_list(Strings strings, Index count, Index length) {
  Ragged<char> list;
  for (Index k = 0; k < count; ++k) list.push_back(strings.random(length));
  return list;
}

/// Pairs of unrelated DNA, as long as short reads.
struct ShortPairs {
  static constexpr int length = 150;
  Ragged<char> a, b;

  explicit ShortPairs(Index count)
      : a(random_list(Strings(1), count, length)), b(random_list(Strings(2), count, length)) {}
  double cells() const { return static_cast<double>(a.size() * length * length); }
  std::string title() const { return fmt::format("global affine, {} pairs of {}", a.size(), length); }
};

inline Answers scores_of(const Context& context, const LetterPairs& pairs, AlignOptions options = {}) {
  options.score_only = true;
  Answers scores;
  alignments(context, pairs, [&](const PairAlignment& pair) { scores.push_back(pair.score); }, options);
  return scores;
}

/// Runs the two in turns, holds them to the same answers, and prints their rates.
inline void race(const std::string& title, double cells, const std::function<Answers()>& yoke,
                 const Runner& peer) {
  Timing ours;
  Timing theirs;
  for (int run = 0; run < 5; ++run) {
    Answers found;
    Answers expected;
    ours.add([&] { found = yoke(); });
    theirs.add([&] { expected = peer.run(); });
    if (found != expected) throw Error(fmt::format("{}: yoke and {} disagree", title, peer.name));
  }
  const auto show = [work = 1e-9 * cells](std::string_view name, const Timing& timing) {
    fmt::print("  {:<32}{:9.1f} ms {:8.2f} GCUPS ({:.2f} to {:.2f})\n", name, 1e3 * timing.median(),
               work / timing.median(), work / timing.most(), work / timing.least());
  };
  fmt::print("{}\n", title);
  show("yoke", ours);
  show(peer.name, theirs);
  fmt::print("  ratio {:.2f}\n", theirs.median() / ours.median());
  std::fflush(stdout);
}

/// A peer's `main`, for `[SIZE]` or, if it has a check, `--check [GROUPS]`.
inline int run_peer(int count, char** words, void (*compare)(Index size),
                    void (*check)(Index groups) = nullptr) try {
  const bool checks = check != nullptr && count > 1 && std::string_view(words[1]) == "--check";
  const int given = count - (checks ? 2 : 1);
  const Index number = given == 0 ? (checks ? 120 : 100'000) : std::strtoll(words[count - 1], nullptr, 10);
  if (given > 1 || number < 1 || number > 100'000'000)
    throw Error(fmt::format("usage: {} [SIZE]{}", words[0], check != nullptr ? " | --check [GROUPS]" : ""));
  (checks ? check : compare)(number);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace yoke::bench
