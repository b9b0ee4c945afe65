#include "yoke/runtime/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "runtime/runtime.hpp"
#include "runtime/wording.hpp"

namespace yoke {

using detail::amount, detail::duration, detail::label;

std::string_view to_string(Device device) {
  switch (device) {
    case Device::cpu: return "cpu";
    case Device::gpu: return "gpu";
    case Device::hybrid: return "hybrid";
    default: return "auto";
  }
}

std::string_view to_string(DeviceKind kind) {
  return kind == DeviceKind::cpu ? "cpu" : kind == DeviceKind::gpu ? "gpu" : "test";
}

Index Report::work_on(DeviceKind kind) const {
  Index work = 0;
  for (const DeviceReport& part : devices) work += part.kind == kind ? part.work : 0;
  return work;
}

double Report::work_fraction(const DeviceReport& part) const {
  const Index total = work_on(DeviceKind::cpu) + work_on(DeviceKind::gpu) + work_on(DeviceKind::test);
  return total > 0 ? static_cast<double>(part.work) / static_cast<double>(total) : 0;
}

double Report::idle_seconds(const DeviceReport& part) const {
  return std::max(0.0, seconds - part.busy_seconds);
}

Report& Report::operator+=(const Report& next) {
  for (const std::string& note : next.notes) {
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
  }
  if (devices.empty() && (reason.empty() || !next.devices.empty())) {
    device = next.device;
    reason = next.reason;
  } else if (next.device != device && !next.devices.empty()) {
    device = Device::hybrid;
    reason = "its parts ran on different devices";
  }
  seconds += next.seconds;
  for (const DeviceReport& part : next.devices) detail::add_part(*this, part);
  return *this;
}

void detail::add_part(Report& report, const DeviceReport& part) {
  const auto place = [](const DeviceReport& each) { return std::tuple(each.rank, each.kind, each.index); };
  const auto same = std::ranges::lower_bound(report.devices, place(part), {}, place);
  if (same == report.devices.end() || place(*same) != place(part)) {
    report.devices.insert(same, part);
    return;
  }
  same->work += part.work;
  same->busy_seconds += part.busy_seconds;
  same->bytes_to_device += part.bytes_to_device;
  same->bytes_from_device += part.bytes_from_device;
}

std::string to_string(const Report& report) {
  std::string text =
      fmt::format("{} in {}: {}\n", to_string(report.device), duration(report.seconds), report.reason);
  const bool has_ranks = std::ranges::any_of(report.devices, &DeviceReport::rank);
  for (const DeviceReport& part : report.devices) {
    text += has_ranks ? fmt::format("  rank {}, ", part.rank) : "  ";
    text += fmt::format("{} ({}): {:.1f}% of the work, busy for {}, idle for {}",
                        label(part.kind, part.index), part.name, 100 * report.work_fraction(part),
                        duration(part.busy_seconds), duration(report.idle_seconds(part)));
    if (part.kind != DeviceKind::cpu) {
      text += fmt::format(", {} in, {} out", amount(part.bytes_to_device), amount(part.bytes_from_device));
    }
    text += '\n';
  }
  for (const std::string& note : report.notes) text += "  note: " + note + '\n';
  return text;
}

}  // namespace yoke
