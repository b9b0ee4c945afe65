// Peer: parasail's alignment scores against yoke's, on one core. SIZE is the long pair's length, and the
// number of short pairs.
//   cmake --build build --target bench_parasail && build/bench/bench_parasail [SIZE | --check [GROUPS]]
#include <parasail.h>

#include "peer_check.hpp"

namespace yoke::bench {
namespace {

Index take_score(parasail_result_t* result) {
  if (result == nullptr) throw Error("parasail failed");
  const int score = parasail_result_get_score(result);
  parasail_result_free(result);
  return score;
}

/// parasail, set to a Scoring whose matrix, if any, is BLOSUM62.
class Parasail {
 public:
  Parasail(const Scoring& scoring, std::string_view letters)
      : open_(scoring.gap_open + scoring.gap_extend),  // parasail's includes the gap's first letter
        extend_(scoring.gap_extend),
        matrix_(scoring.matrix
                    ? parasail_matrix_copy(parasail_matrix_lookup("blosum62"))
                    : parasail_matrix_create(std::string(letters).c_str(), scoring.match, -scoring.mismatch),
                parasail_matrix_free) {}

  int substitution(char x, char y) const {
    const auto place = [&](unsigned char letter) { return matrix_->mapper[letter]; };
    return matrix_
        ->matrix[place(static_cast<unsigned char>(x)) * matrix_->size + place(static_cast<unsigned char>(y))];
  }

  Index score(parasail_function_t* routine, View<const char> a, View<const char> b) const {
    return take_score(routine(a.data, static_cast<int>(a.size), b.data, static_cast<int>(b.size), open_,
                              extend_, matrix_.get()));
  }

  Answers zipped_scores(const char* name, const Ragged<char>& a, const Ragged<char>& b) const {
    parasail_function_t* routine = parasail_lookup_function(name);
    Answers scores;
    for (Index k = 0; k < a.size(); ++k) scores.push_back(score(routine, a[k], b[k]));
    return scores;
  }

  /// The query's profile is made once.
  Answers query_scores(const char* name, const std::string& query, const Ragged<char>& subjects) const {
    const parasail_pfunction_info_t* routine = parasail_lookup_pfunction_info(name);
    const std::unique_ptr<parasail_profile_t, decltype(&parasail_profile_free)> profile(
        routine->creator(query.data(), static_cast<int>(query.size()), matrix_.get()), parasail_profile_free);
    Answers scores;
    for (Index k = 0; k < subjects.size(); ++k) {
      scores.push_back(take_score(routine->pointer(profile.get(), subjects[k].data,
                                                   static_cast<int>(subjects[k].size), open_, extend_)));
    }
    return scores;
  }

 private:
  int open_, extend_;
  std::unique_ptr<parasail_matrix_t, decltype(&parasail_matrix_free)> matrix_;
};

/// Tries each routine once. The first is wide enough to be exact, and the others count if they agree with it.
Runner fastest(std::initializer_list<const char*> routines, const std::function<Answers(const char*)>& run) {
  const char* best = nullptr;
  double least = 0;
  Answers exact;
  for (const char* name : routines) {
    Timing timing;
    Answers answers;
    timing.add([&] { answers = run(name); });
    if (best == nullptr) exact = answers;
    if (best != nullptr && (answers != exact || timing.least() >= least)) continue;
    best = name;
    least = timing.least();
  }
  return {fmt::format("parasail {}", best), [=] { return run(best); }};
}

Scoring protein_scoring() { return {.gap_open = 11, .gap_extend = 1, .matrix = named_matrix("BLOSUM62")}; }

void compare(Index size) {
  const Context context = one_core();
  const Parasail on_dna({}, dna);
  const StringPair pair = unrelated_dna(size);
  race(
      fmt::format("global affine, {} unrelated", size), pair.cells(),
      [&] { return Answers{align(context, pair.a, pair.b, {.score_only = true}).score}; },
      fastest({"nw_scan_32", "nw_striped_32"}, [&](const char* name) {
        return Answers{on_dna.score(parasail_lookup_function(name), pair.a, pair.b)};
      }));

  const ShortPairs reads(size);
  race(
      reads.title(), reads.cells(), [&] { return scores_of(context, zipped(reads.a, reads.b)); },
      fastest({"nw_scan_32", "nw_scan_16", "nw_striped_16", "nw_diag_16"},
              [&](const char* name) { return on_dna.zipped_scores(name, reads.a, reads.b); }));

  constexpr Index length = 300;
  const AlignOptions local{.mode = AlignMode::local, .scoring = protein_scoring()};
  const Parasail on_proteins(local.scoring, amino_acids);
  const std::string query = Strings(1, amino_acids).random(length);
  const Ragged<char> subjects = random_list(Strings(2, amino_acids), (size + 4) / 5, length);
  race(
      fmt::format("local BLOSUM62, 1 against {} of {}", subjects.size(), length),
      static_cast<double>(subjects.size() * length * length),
      [&] { return scores_of(context, one_against(query, subjects), local); },
      fastest({"sw_scan_profile_16", "sw_striped_profile_16", "sw_striped_profile_sat", "sw_scan_profile_sat",
               "sw_striped_profile_8"},
              [&](const char* name) { return on_proteins.query_scores(name, query, subjects); }));
}

void check_pair(const Group& group, Index k, const Alignment& ours, Index expected,
                const AlignOptions& options, const Parasail& peer) {
  group.require(k, options.score_only ? "the score alone" : "the score", ours.score, expected);
  if (options.score_only) return;
  if (options.mode != AlignMode::local) group.require(k, "a's part", ours.a_part.size(), group.a[k].size);
  if (options.mode == AlignMode::global) group.require(k, "b's part", ours.b_part.size(), group.b[k].size);
  const Index score =
      group.rescore(k, ours.cigar, part_of(text_of(group.a[k]), ours.a_part),
                    part_of(text_of(group.b[k]), ours.b_part), options.scoring.gap_open,
                    options.scoring.gap_extend, [&](char x, char y) { return peer.substitution(x, y); });
  group.require(k, "the CIGAR's score", score, expected);
}

Index check_group(const Context& context, Index number) {
  // The plain routines, which never saturate. None takes an empty string.
  const std::pair<AlignMode, parasail_function_t*> modes[] = {{AlignMode::global, parasail_nw},
                                                              {AlignMode::local, parasail_sw},
                                                              {AlignMode::semiglobal, parasail_sg_dx}};
  const auto [mode, routine] = modes[number % 3];
  const bool has_matrix = number / 3 % 3 == 2;
  const std::string_view letters = has_matrix ? amino_acids : dna;
  Group group(number, letters, 1);
  AlignOptions options{.mode = mode, .scoring = has_matrix ? protein_scoring() : Scoring()};
  if (group.strings.below(4) > 0) {
    const auto below = [&, scale = group.strings.below(8) == 0 ? 40 : 1](int end) {
      return static_cast<int>(group.strings.below(end * scale));
    };
    options.scoring = {below(6), below(9), below(13), below(5), options.scoring.matrix};
  }

  const Parasail peer(options.scoring, letters);
  Answers expected;
  for (Index k = 0; k < group.a.size(); ++k) expected.push_back(peer.score(routine, group.a[k], group.b[k]));
  for (const bool score_only : {true, false}) {
    options.score_only = score_only;
    const auto check = [&](Index k, const Alignment& ours) {
      check_pair(group, k, ours, expected[static_cast<std::size_t>(k)], options, peer);
    };
    for (Index k = 0; k < group.a.size(); ++k) check(k, align(context, group.a[k], group.b[k], options));
    Index next = 0;
    alignments(
        context, zipped(group.a, group.b), [&](const PairAlignment& pair) { check(next++, pair); }, options);
    group.require(0, "the count of results", next, group.a.size());
  }
  return group.a.size();
}

void check(Index groups) { check_groups(groups, check_group); }

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_peer(count, words, yoke::bench::compare, yoke::bench::check);
}
