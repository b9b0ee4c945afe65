// How reports and traces write times, sizes and devices.
#pragma once

#include <fmt/core.h>

#include <string>

#include "yoke/runtime/report.hpp"

namespace yoke::detail {

inline std::string duration(double seconds) {
  if (seconds >= 1) return fmt::format("{:.2f} s", seconds);
  return fmt::format("{:.{}f} ms", seconds * 1e3, seconds >= 0.01 ? 1 : 3);
}

inline std::string amount(Index bytes) {
  const auto value = static_cast<double>(bytes);
  return value >= 1e6 ? fmt::format("{:.1f} MB", value / 1e6) : fmt::format("{:.1f} kB", value / 1e3);
}

/// "cpu", "gpu 0", "test 1".
inline std::string label(DeviceKind kind, int index) {
  return kind == DeviceKind::cpu ? "cpu" : fmt::format("{} {}", to_string(kind), index);
}

}  // namespace yoke::detail
