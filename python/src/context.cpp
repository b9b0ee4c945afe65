#include "context.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <pthread.h>

#include "bindings.hpp"
#include "gil.hpp"
#include "runtime/runtime.hpp"

namespace yoke::python {
namespace {

int forks = 0;  // between the first process and this one

void initialise(HeldContext* self, nb::handle device, nb::handle threads, nb::handle gpu_sms,
                nb::handle gpu_memory, nb::handle isa, std::optional<std::string> profile, int test_devices) {
  ContextOptions options{device_named(device), small_whole("threads", threads),
                         small_whole("gpu_sms", gpu_sms), whole("gpu_memory", gpu_memory)};
  if (!isa.is_none()) options.isa = named<Isa>("isa", isa, {"baseline", "avx2", "avx512"});
  options.test_devices.resize(static_cast<std::size_t>(test_devices));
  options.profile = std::move(profile);
  new (self) HeldContext(std::move(options));
}

nb::list list_devices(HeldContext& self) {
  const Context context = self.get();
  std::vector<DeviceInfo> devices;
  without_gil([&] { devices = context.devices(); });
  nb::list list;
  for (const DeviceInfo& info : devices)
    list.append(nb::make_tuple(to_string(info.kind), info.name, info.processors, info.memory_bytes,
                               info.architecture));
  return list;
}

std::optional<std::string> gpu_problem(HeldContext& self) {
  const Context context = self.get();
  std::optional<std::string> problem;
  without_gil([&] { problem = context.gpu_problem(); });
  return problem;
}

}  // namespace

const Context& HeldContext::get() {
  abandon_if_forked();
  if (!context_) context_ = std::make_unique<Context>(options_);
  return *context_;
}

void HeldContext::abandon_if_forked() {
  if (std::exchange(forks_, forks) != forks) [[maybe_unused]]
    const Context* lost = context_.release();
}

Device device_named(nb::handle name) {
  return named<Device>("device", name, {"auto", "cpu", "gpu", "hybrid"});
}

void bind_context(nb::module_& module) {
  pthread_atfork(nullptr, nullptr, [] { ++forks; });
  const auto any = nb::arg().none();
  nb::class_<HeldContext>(module, "Context")
      .def("__init__", initialise, any, any, any, any, any, any, any)
      .def("devices", list_devices)
      .def("gpu_problem", gpu_problem)
      .def("has_started_gpus", [](HeldContext& self) { return self.get().runtime().accelerators_ready(); })
      .def(
          "resolve",
          [](HeldContext& self, nb::handle device) {
            return to_string(device.is_none() ? self.get().device() : device_named(device));
          },
          any)
      .def("threads", [](HeldContext& self) { return self.get().threads(); })
      .def("isa", [](HeldContext& self) { return to_string(self.get().isa()); });
}

}  // namespace yoke::python
