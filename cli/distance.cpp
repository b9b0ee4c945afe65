#include "yoke/jobs/distance.hpp"

#include "output.hpp"
#include "strings.hpp"

namespace yoke::cli {
namespace {

class DistanceCommand final : public Command {
 public:
  Help help() const override {
    return {"distance", "Edit distances between the strings or sequences of one or two files",
            "yoke distance examples/a.fa examples/b.fa"};
  }

  void declare(Arguments& arguments) override {
    given_.declare(arguments);
    arguments.one_of("--metric", metric_, {"levenshtein", "lcs", "osa"},
                     "lcs gives the length of a longest common subsequence; osa lets neighbours swap");
    arguments.count("--max-distance", options_.max_distance,
                    "Leave out pairs that are further apart; for lcs, in insertions and deletions");
    arguments.flag("--search", options_.search, "Compare A with the part of B that is nearest to it");
    arguments.flag("--cigar", options_.cigar, "Give the edits too");
  }

  bool is_shared() const override { return true; }

  void run(const Session& session) override {
    given_.check_usage();
    const bool is_lcs = metric_ == "lcs";
    if (is_lcs && options_.search) throw UsageError("--search needs --metric levenshtein or osa");
    options_.metric = is_lcs ? Metric::lcs : metric_ == "osa" ? Metric::osa : Metric::levenshtein;
    session.require_device();
    const Strings strings(session.context, given_);

    std::vector<std::string_view> fields = {"a", "b", is_lcs ? "length" : "distance"};
    if (options_.search) fields.insert(fields.end(), {"b_start", "b_end"});
    if (options_.cigar) fields.emplace_back("cigar");
    ResultLines lines(session.json, fields);
    const auto write = [&](const PairDistance& pair) {
      if (pair.is_beyond || is_silent()) return;
      lines << strings.a().name(pair.a) << strings.b().name(pair.b) << (is_lcs ? pair.length : pair.distance);
      if (options_.search) lines << pair.b_part.first << pair.b_part.end;
      if (options_.cigar) lines << to_string(pair.cigar);
    };
    const Report report = distances(session.context, strings.pairs(), write, options_);
    lines.finish();
    session.show(report);
  }

 private:
  StringArguments given_;
  std::string metric_ = "levenshtein";
  DistanceOptions options_;
};

}  // namespace

std::unique_ptr<Command> distance_command() { return std::make_unique<DistanceCommand>(); }

}  // namespace yoke::cli
