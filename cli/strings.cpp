#include "strings.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <future>

namespace yoke::cli {
namespace {

io::Sequences literal(const std::string& text, const char* which) {
  try {
    return io::literal_sequence(text);
  } catch (const Error& error) {
    throw Error(fmt::format("string {}: {}", which, error.what()));
  }
}

// Not a pipe or a terminal, which might hold back the message about a bad A for ever.
bool is_worth_a_thread(const std::string& path) {
  struct stat status = {};
  return path != "-" && ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_size > 1 << 20;
}

}  // namespace

void StringArguments::declare(Arguments& arguments, std::optional<std::string>* optional_a) {
  pairing.declare(arguments, "FASTA, FASTQ, or one string a line", optional_a);
  arguments.flag("--literal", literal, "A and B are the strings themselves");
}

void StringArguments::check_usage() const {
  pairing.check_usage(!literal);
  if (literal && !pairing.b) throw UsageError("--literal needs both A and B");
}

Strings::Strings(const Context& context, StringArguments given, bool with_qualities)
    : given_(std::move(given)) {
  const Pairing& named = given_.pairing;
  if (given_.literal) {
    a_ = literal(named.a, "A");
    b_ = literal(*named.b, "B");
    return;
  }
  std::future<io::Sequences> second;
  if (named.b && context.threads() > 1 && is_worth_a_thread(*named.b))
    second = std::async(std::launch::async | std::launch::deferred, io::read_sequences, *named.b);
  a_ = with_qualities ? io::read_sequences_with_qualities(named.a) : io::read_sequences(named.a);
  if (named.b) b_ = second.valid() ? second.get() : io::read_sequences(*named.b);
}

LetterPairs Strings::pairs() const {
  const auto pair = [&](const auto& first, const auto& second) -> LetterPairs {
    return given_.pairing.pairs(first, second);
  };
  return std::visit(pair, a().letters, b().letters);
}

std::string_view Strings::title(Side side, Index record) const {
  if (given_.literal) return side == Side::a ? "A" : "B";
  return of(side).name(record);
}

void Strings::refuse(Side side, Index record, const std::string& cause) const {
  if (given_.literal) throw Error(fmt::format("string {} {}", title(side, record), cause));
  throw FileError(of(side).file, of(side).lines[static_cast<std::size_t>(record)],
                  fmt::format("record '{}' {}", title(side, record), cause));
}

}  // namespace yoke::cli
