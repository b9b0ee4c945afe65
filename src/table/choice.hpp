// Which devices run a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/decision.hpp"
#include "table/model.hpp"

namespace yoke::detail {

struct Choice {
  Device device;
  std::string reason;
  std::vector<Worker> workers;  ///< The CPU first, if it is one.
};

std::string why_no_gpu_kernels(const Kernels& kernels);

class Chooser {
 public:
  Chooser(const Context& context, const Problem& problem);

  /// Throws DeviceError if a forced device cannot be used.
  Choice choose(Device wanted);
  /// Records the time of the whole table.
  void learn(Device device, double seconds) const;

 private:
  Decision automatic();
  bool has_gpu_kernels() const;
  Forecast forecast() const;
  std::vector<Worker> workers(Device device) const;
  double cpu_pace() const;
  void measure_paces(std::vector<Worker>& workers) const;

  const Context& context_;
  Runtime& runtime_;
  const Problem& problem_;
  const Model model_;
  const Location home_;  // the GPU that holds an operand, the per-cell ones counting first, or else the host
};

}  // namespace yoke::detail
