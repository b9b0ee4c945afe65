// What is known of this machine: from the file that `save_profile` wrote, and from the context's own runs.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/paces.hpp"
#include "yoke/runtime/tune.hpp"

namespace yoke::detail {

/// The parameters of a hybrid run of fronts.
struct Phases {
  Index t_switch = 0;
  Index t_share = 0;
};

/// Any thread may use one.
class Profile {
 public:
  /// What a profile is good for, as far as can be told without starting CUDA.
  struct Host {
    DeviceInfo cpu;
    int gpu_sms;
    Index test_devices;
  };

  /// All but the paces.
  struct Facts {
    std::optional<std::vector<DeviceInfo>> gpus;
    GpuCosts costs;
    std::map<std::string, Phases> phases;  ///< By the shape of the fronts.
  };

  /// Reads the file, if there is one. One that is stale or damaged becomes the `problem`.
  Profile(Host host, const std::optional<std::string>& path);

  /// Once CUDA has started: drops a profile that was made with other GPUs.
  void confirm(const std::vector<DeviceInfo>& gpus);

  /// Why the file is ignored.
  std::optional<std::string> problem() const;

  Paces& paces() { return paces_; }
  GpuCosts costs() const;
  /// Forgets the paces, which are relative to the old costs.
  void set_costs(const GpuCosts& costs);
  std::optional<Phases> phases(const std::string& shape) const;
  void set_phases(const std::string& shape, Phases phases);
  /// The first GPU's multiprocessors, if there is known to be one.
  std::optional<int> gpu_processors() const;

  /// Returns the path. Throws FileError.
  std::string save();

 private:
  void ignore(const std::string& why);

  const Host host_;
  const std::string path_;
  Paces paces_;
  mutable std::mutex mutex_;  // guards the rest
  Facts facts_;
  std::optional<std::string> problem_;
};

}  // namespace yoke::detail
