// What ran where, for how long, and why.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke {

/// Where work should run. Only `automatic` ever falls back to another device.
enum class Device { automatic, cpu, gpu, hybrid };

/// A test device stands in for a GPU, and is never reported as one.
enum class DeviceKind { cpu, gpu, test };

/// "auto", "cpu", "gpu" or "hybrid".
std::string_view to_string(Device device);
/// "cpu", "gpu" or "test".
std::string_view to_string(DeviceKind kind);

/// One device's part in a run.
struct DeviceReport {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;  ///< Which GPU or test device.
  std::string name;
  Index work = 0;           ///< Cells of a table, items of shared work, or tasks of a graph.
  double busy_seconds = 0;  ///< Computing or transferring. For the CPU, the mean over its threads.
  Index bytes_to_device = 0;
  Index bytes_from_device = 0;
  int rank = 0;  ///< Whose device it is, in a call that ranks share.
};

struct Report {
  Device device = Device::cpu;  ///< What was used; never `automatic`.
  std::string reason;
  double seconds = 0;
  std::vector<DeviceReport> devices;  ///< Those that had work.
  std::vector<std::string> notes{};   ///< What went wrong on the way: a GPU that failed, a profile ignored.

  /// A device's part of all the work, from 0 to 1.
  double work_fraction(const DeviceReport& part) const;
  /// For how long a device had nothing to do.
  double idle_seconds(const DeviceReport& part) const;

  /// The work done by devices of one kind.
  Index work_on(DeviceKind kind) const;

  /// Adds a run that followed this one.
  Report& operator+=(const Report& next);
};

/// A few lines for people to read.
std::string to_string(const Report& report);

}  // namespace yoke
