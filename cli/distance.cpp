#include "yoke/jobs/distance.hpp"

#include <fmt/format.h>

#include <utility>

#include "command.hpp"
#include "output.hpp"
#include "pairs.hpp"
#include "yoke/io/sequences.hpp"

namespace yoke::cli {
namespace {

using Records = std::vector<io::Sequence>;

// Results are printed a batch at a time, so memory does not grow with the number of pairs.
constexpr std::size_t batch_size = 16384;
constexpr double batch_cells = 2e10;  // and long pairs do not hold back the results before them

class Distance final : public Command {
 public:
  Help help() const override {
    return {"distance", "Edit distances between the strings or sequences of one or two files",
            "yoke distance examples/a.fa examples/b.fa"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("A", a_, "FASTA, FASTQ, or one string a line; gzip too; - is standard input");
    arguments.optional("B", b_, "Each of A is compared with each of B. Without B, with each later one of A");
    arguments.flag("--zip", zip_, "Compare record i of A with record i of B");
    arguments.flag("--literal", literal_, "A and B are the strings themselves");
    arguments.one_of("--metric", metric_, {"levenshtein"}, "Which edits count");
  }

  void run(const Session& session) override {
    if (!b_ && (zip_ || literal_))
      throw UsageError(fmt::format("{} needs both A and B", zip_ ? "--zip" : "--literal"));
    if (!literal_ && a_ == "-" && b_ == "-") throw UsageError("only one of A and B can be standard input");
    session.require_device();
    const Records a = read(a_, "A");
    const Records second = b_ ? read(*b_, "B") : Records();
    const Records& b = b_ ? second : a;
    if (!b_ && a.size() == 1)
      throw FileError(a_, "one record makes no pair; give a second file to compare it with");
    if (zip_ && a.size() != b.size()) {
      throw FileError(*b_, fmt::format("--zip needs as many records as {} has, {}, and there are {}", a_,
                                       a.size(), b.size()));
    }
    using Kind = PairOrder::Kind;
    session.show(compare(session, a, b,
                         PairOrder(zip_ ? Kind::zipped
                                   : b_ ? Kind::across
                                        : Kind::within,
                                   a.size(), b.size())));
  }

 private:
  Records read(const std::string& argument, const char* which) const {
    if (!literal_) return io::read_sequences(argument);
    try {
      return {{argument, io::decode_utf8(argument)}};
    } catch (const Error& error) {
      throw Error(fmt::format("string {}: {}", which, error.what()));
    }
  }

  static Report compare(const Session& session, const Records& a, const Records& b, PairOrder order) {
    Report report;
    for (double done = 0;;) {
      std::vector<PairOrder::Pair> places;
      std::vector<StringPair> strings;
      double cells = 0;
      for (std::optional<PairOrder::Pair> pair;
           places.size() < batch_size && cells < batch_cells && (pair = order.next());) {
        places.push_back(*pair);
        strings.push_back({a[pair->a].letters, b[pair->b].letters});
        cells += static_cast<double>(strings.back().a.size) * static_cast<double>(strings.back().b.size);
      }
      if (places.empty()) return report;
      const auto size = static_cast<double>(places.size());
      const DistancesResult batch =
          distances(session.context.for_part(done / order.count(), (done + size) / order.count()), strings);
      report += batch.report;
      if (std::exchange(done, done + size) == 0 && !session.json) print("a\tb\tdistance\n");
      for (std::size_t k = 0; k < places.size(); ++k) {
        const std::string& a_name = a[places[k].a].name;
        const std::string& b_name = b[places[k].b].name;
        if (session.json) {
          print_json({{"a", a_name}, {"b", b_name}, {"distance", batch.distances[k]}});
        } else {
          print(fmt::format("{}\t{}\t{}\n", tsv_field(a_name), tsv_field(b_name), batch.distances[k]));
        }
      }
    }
  }

  std::string a_;
  std::optional<std::string> b_;
  std::string metric_ = "levenshtein";
  bool zip_ = false;
  bool literal_ = false;
};

}  // namespace

std::unique_ptr<Command> distance_command() { return std::make_unique<Distance>(); }

}  // namespace yoke::cli
