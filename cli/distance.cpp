#include "yoke/jobs/distance.hpp"

#include <fmt/format.h>

#include <utility>

#include "command.hpp"
#include "output.hpp"
#include "yoke/io/sequences.hpp"

namespace yoke::cli {
namespace {

struct Records {
  std::vector<std::string> names;
  Ragged<char32_t> letters;

  Records() = default;
  explicit Records(std::vector<io::Sequence> sequences) {
    for (io::Sequence& sequence : sequences) {
      names.push_back(std::move(sequence.name));
      letters.push_back(std::u32string(std::move(sequence.letters)));
    }
  }
  std::size_t size() const { return names.size(); }
};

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
    const Pairs<char32_t> pairs = zip_ ? zipped(a.letters, b.letters)
                                  : b_ ? across(a.letters, b.letters)
                                       : within(a.letters);
    bool needs_header = !session.json;
    session.show(distances(session.context, pairs, [&](const PairDistance& pair) {
      if (std::exchange(needs_header, false)) print("a\tb\tdistance\n");
      const std::string& a_name = a.names[static_cast<std::size_t>(pair.a)];
      const std::string& b_name = b.names[static_cast<std::size_t>(pair.b)];
      if (session.json) {
        print_json({{"a", a_name}, {"b", b_name}, {"distance", pair.distance}});
      } else {
        print(fmt::format("{}\t{}\t{}\n", tsv_field(a_name), tsv_field(b_name), pair.distance));
      }
    }));
  }

 private:
  Records read(const std::string& argument, const char* which) const {
    if (!literal_) return Records(io::read_sequences(argument));
    try {
      return Records({{argument, io::decode_utf8(argument)}});
    } catch (const Error& error) {
      throw Error(fmt::format("string {}: {}", which, error.what()));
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
