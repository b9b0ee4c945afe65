// The CPU as a device.
#pragma once

#include <memory>

#include "runtime/copy.hpp"
#include "runtime/pool.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail {

class Cpu : public Pool {
 public:
  /// With `most_threads` 0, there is one for each usable core.
  Cpu(int most_threads, Isa isa);

  Isa isa() const { return isa_; }
  const std::string& name() const { return name_; }
  DeviceInfo info() const;
  DeviceReport empty_report() const { return {DeviceKind::cpu, 0, name_}; }

  /// Copies host memory, with every thread that is idle or calls `help`.
  void copy(const Copy& copy);

  /// Takes part in any copy under way. A thread that computes calls it between pieces of work, since a GPU
  /// is usually waiting for the copy.
  void help();

 private:
  class Copies;
  Isa isa_;
  std::string name_;
  std::shared_ptr<Copies> copies_;
};

}  // namespace yoke::detail
