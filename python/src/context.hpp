// The Context that a Python object holds.
#pragma once

#include <memory>

#include "arguments.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::python {

/// It starts when it is first used, and again in a forked process, where its threads are gone and its locks
/// may be held. The GIL guards it.
class HeldContext {
 public:
  explicit HeldContext(ContextOptions options) : options_(std::move(options)) {}
  HeldContext(const HeldContext&) = delete;
  HeldContext& operator=(const HeldContext&) = delete;
  ~HeldContext() { abandon_if_forked(); }

  const Context& get();

 private:
  void abandon_if_forked();

  ContextOptions options_;
  std::unique_ptr<Context> context_;
  int forks_ = 0;
};

Device device_named(nb::handle name);

}  // namespace yoke::python
