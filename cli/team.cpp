#include "team.hpp"

#include "command.hpp"
#include "io/input.hpp"
#include "runtime/first_error.hpp"
#include "runtime/ranks/collectives.hpp"

namespace yoke::cli {
namespace {

using detail::all_gather, detail::Monitor;

void together(const Ranks& ranks, const std::function<void(const Monitor&)>& step) {
  const Context context = Context({.device = Device::cpu, .threads = 1, .profile = ""}).with_ranks(ranks);
  detail::on_all_ranks(context, [&] {
    step(Monitor(context, "ranks", "items", 1));
    return Report{};
  });
}

}  // namespace

// A rank that fails between shared calls joins the others' next one, and makes that fail.
void Team::run(std::span<char* const> words, const std::function<void()>& part) const {
  if (is_alone()) return part();
  together(ranks, [&](const Monitor& monitor) {
    std::string line;
    for (const char* word : words.subspan(1)) (line += word) += '\0';
    const std::vector<std::size_t> all = all_gather(ranks, monitor, std::hash<std::string>()(line));
    if (std::ranges::count(all, all.front()) < ranks.count())
      throw UsageError("all ranks must have the same arguments");
  });
  detail::FirstError error;
  error.guard(part);
  if (ranks.network().last_call_failed) return error.rethrow();
  together(ranks, [&](const Monitor& /*monitor*/) { error.rethrow(); });
}

void Team::share_streams() const {
  io::detail::stream_reader() = [this](std::string& bytes, const std::function<void()>& read) {
    together(ranks, [&](const Monitor& monitor) {
      if (ranks.rank() == 0) read();
      bytes.resize(all_gather(ranks, monitor, bytes.size()).front());
      detail::broadcast(ranks, monitor, 0, bytes.data(), std::ssize(bytes));
    });
  };
}

}  // namespace yoke::cli
