// A shared call ends with each rank telling all others its report, or why it has failed.
#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "runtime/ranks/collectives.hpp"
#include "runtime/ranks/parcel.hpp"
#include "runtime/runtime.hpp"

namespace yoke::detail {
namespace {

/// The later ones are nearer to the cause.
enum class Ending { done, left_waiting, cancelled, failed };

struct Verdict {
  Ending ending = Ending::done;
  std::string message{};
  Report report{};
};

// It serves a Packer and an Unpacker.
void pass(auto visit, Verdict& verdict) {
  Report& report = verdict.report;
  std::size_t devices = report.devices.size(), notes = report.notes.size();
  visit(verdict.ending, verdict.message, report.device, report.reason, report.seconds, devices, notes);
  report.devices.resize(devices);
  report.notes.resize(notes);
  for (DeviceReport& part : report.devices) {
    visit(part.kind, part.index, part.name, part.work, part.busy_seconds, part.bytes_to_device,
          part.bytes_from_device);
  }
  for (std::string& note : report.notes) visit(note);
}

Verdict verdict_on(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const RankFailed& failure) {
    return {Ending::left_waiting, failure.what()};
  } catch (const Cancelled&) {
    return {Ending::cancelled};
  } catch (const std::bad_alloc&) {
    return {Ending::failed, "out of memory"};
  } catch (const std::exception& failure) {
    return {Ending::failed, failure.what()};
  } catch (...) {
    return {Ending::failed, "an exception of an unknown type"};
  }
}

// A note names its rank, unless all have it.
Report merged(const std::vector<Verdict>& verdicts) {
  Report all;
  for (int rank = 0; rank < std::ssize(verdicts); ++rank) {
    Report own = verdicts[static_cast<std::size_t>(rank)].report;
    for (DeviceReport& part : own.devices) part.rank = rank;
    for (std::string& note : own.notes) {
      const auto has_it = [&](const Verdict& each) {
        return std::ranges::count(each.report.notes, note) > 0;
      };
      if (!std::ranges::all_of(verdicts, has_it)) note = fmt::format("rank {}: {}", rank, note);
    }
    const double longest = std::max(all.seconds, own.seconds);
    all += own;
    all.seconds = longest;
  }
  return all;
}

}  // namespace

Report on_all_ranks(const Context& context, const std::function<Report()>& part) {
  if (context.ranks().count() == 1) return part();
  Network& network = context.ranks().network();
  if (std::thread::id other; !network.caller.compare_exchange_strong(other, std::this_thread::get_id())) {
    if (other == std::this_thread::get_id()) return part();
    throw Error("ranks share one call at a time: give other threads a context with_ranks({})");
  }
  const std::unique_ptr<Network, void (*)(Network*)> leaving(&network, [](Network* left) {
    ++left->calls;
    left->caller = std::thread::id();
  });

  Verdict own;
  std::exception_ptr error;
  try {
    own.report = part();
  } catch (...) {
    error = std::current_exception();
    own = verdict_on(error);
  }
  std::string word;
  pass(Packer(word), own);
  std::vector<Verdict> verdicts;
  for (const std::string& each : network.conclude(word, error != nullptr)) {
    verdicts.push_back(
        {Ending::failed, fmt::format("rank {} has ended without making this call", verdicts.size())});
    if (!each.empty()) pass(Unpacker(each), verdicts.back());
  }

  const auto cause = std::ranges::max_element(verdicts, {}, &Verdict::ending);
  network.last_call_failed = cause->ending != Ending::done;
  if (own.ending > Ending::left_waiting) std::rethrow_exception(error);
  if (cause->ending == Ending::cancelled) throw Cancelled();
  if (cause->ending != Ending::done)
    throw FailedElsewhere(static_cast<int>(cause - verdicts.begin()), cause->message);
  return merged(verdicts);
}

}  // namespace yoke::detail
