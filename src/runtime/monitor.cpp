#include "runtime/monitor.hpp"

#include <algorithm>

#include "runtime/runtime.hpp"

namespace yoke::detail {
namespace {

constexpr double progress_seconds = 0.05;

}  // namespace

Monitor::Monitor(const Context& context, const char* name, const char* unit, Index total)
    : context_(context),
      settings_(context.settings()),
      name_(name),
      unit_(unit),
      total_(total),
      range_(name) {
  check();
}

Monitor::~Monitor() {
  try {
    if (!concluded_) trace("it did not finish");
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the call's own exception matters more
  }
}

void Monitor::advance_by(double work) {
  if (settings_.progress) {
    done_ += work;
    const std::unique_lock lock(telling_, std::try_to_lock);
    if (lock && seconds() >= told_seconds_ + progress_seconds) {
      const double fraction = done_ / static_cast<double>(total_);
      if (fraction < 1) told_fraction_ = std::max(told_fraction_, fraction);
      settings_.progress(told_fraction_);
      told_seconds_ = seconds();
    }
  }
  check();
}

void Monitor::conclude(Report& report) {
  if (context_.device() != Device::cpu) {
    std::optional<std::string> problem = context_.runtime().profile().problem();
    if (problem && std::ranges::find(report.notes, *problem) == report.notes.end())
      report.notes.push_back(std::move(*problem));
  }
  report.seconds = seconds();
  concluded_ = true;
  if (timeline() != nullptr) trace(std::string(to_string(report.device)) + ": " + report.reason);
  if (settings_.progress) settings_.progress(1);
}

void Monitor::trace(const std::string& remark) const {
  if (Timeline* events = timeline()) {
    events->add("calls", "calls", {name_, stopwatch_.start(), Clock::now(), unit_, total_}, remark);
  }
}

}  // namespace yoke::detail
