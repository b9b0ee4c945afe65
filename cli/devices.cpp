#include <fmt/format.h>

#include "command.hpp"
#include "output.hpp"

namespace yoke::cli {
namespace {

class Devices final : public Command {
 public:
  Help help() const override {
    return {"devices", "The processors that yoke can use", "yoke devices --json"};
  }

  void run(const Session& session) override {
    session.require_device();
    for (const DeviceInfo& device : session.context.devices()) {
      if (session.json) {
        print_json({{"kind", to_string(device.kind)},
                    {"name", device.name},
                    {"architecture", device.architecture},
                    {"processors", Index{device.processors}},
                    {"memory_bytes", device.memory_bytes}});
      } else {
        print(fmt::format(
            "{}: {} ({}), {} {}{}, {:.1f} GiB\n", to_string(device.kind), device.name, device.architecture,
            device.processors, device.kind == DeviceKind::cpu ? "thread" : "multiprocessor",
            device.processors == 1 ? "" : "s", static_cast<double>(device.memory_bytes) / (1 << 30)));
      }
    }
    flush();
    if (const auto problem = session.context.gpu_problem()) say("no usable GPU: " + *problem + '\n');
  }
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace yoke::cli
