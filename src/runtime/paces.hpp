// What has been measured of each job on each device.
#pragma once

#include <compare>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Inputs whose sides are within about a factor of two count as one size.
struct SizeClass {
  static SizeClass of(Index rows, Index columns = 1);

  int rows = 0, columns = 0;  ///< Logarithms.
  auto operator<=>(const SizeClass&) const = default;
};

/// A pace is measured time over the time that a job's model gave. Keeping that, and not a time, lets one
/// measurement serve inputs of other shapes. Any thread may use these.
class Paces {
 public:
  struct Key {
    std::string job;
    std::string device;
    auto operator<=>(const Key&) const = default;
  };

  struct Found {
    /// The median of the latest few, and of two the lesser: noise only ever slows a run.
    double pace;
    int distance;  ///< From the size asked for, in doublings.
    Index fresh;   ///< How many timings this process has added.
  };

  struct Entry {
    Key key;
    SizeClass size;
    std::vector<double> paces;
  };

  /// At the nearest size that has so many timings.
  std::optional<Found> find(const Key& key, SizeClass size, std::size_t least_timings = 1) const;
  /// The median over all jobs.
  std::optional<double> typical(const std::string& device) const;

  void record(const Key& key, SizeClass size, double pace);

  /// Notes that another device was chosen. One that is never chosen cannot correct its timings, so it builds
  /// up a claim to another trial. Returns whether that has reached 1.
  bool pass_over(const Key& key, SizeClass size, double claim);

  std::vector<Entry> entries() const;
  void replace(const std::vector<Entry>& entries);

 private:
  struct Timings {
    std::vector<double> paces;
    Index fresh = 0;
    double claim = 0;
  };

  mutable std::mutex mutex_;
  std::map<Key, std::map<SizeClass, Timings>> timings_;
};

}  // namespace yoke::detail
