// Report and DeviceReport, which users see as they are.
#include "yoke/runtime/report.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "context.hpp"

namespace yoke::python {
namespace {

constexpr int pickle_version = 1;

DeviceKind kind_named(nb::handle name) { return named<DeviceKind>("kind", name, {"cpu", "gpu", "test"}); }

void check_version(const nb::tuple& state) {
  if (whole("a pickle's version", state[0]) != pickle_version)
    throw Error("a later yoke has pickled this report");
}

void bind_part(nb::module_& module) {
  using Part = DeviceReport;
  nb::class_<Part>(module, "DeviceReport", "One device's part in a run.")
      .def_prop_ro(
          "kind", [](const Part& self) { return to_string(self.kind); }, "'cpu' or 'gpu'.")
      .def_ro("index", &Part::index, "Which GPU.")
      .def_ro("name", &Part::name, "The processor's own name.")
      .def_ro("work", &Part::work, "Cells of a table.")
      .def_ro("busy_seconds", &Part::busy_seconds,
              "Computing or transferring. For the CPU, the mean over its threads.")
      .def_ro("bytes_to_device", &Part::bytes_to_device, "Copied from the host.")
      .def_ro("bytes_from_device", &Part::bytes_from_device, "Copied to the host.")
      .def("__repr__",
           [](const Part& self) {
             return fmt::format("<DeviceReport {}: {} cells in {:.3g} s>", to_string(self.kind), self.work,
                                self.busy_seconds);
           })
      .def("__getstate__",
           [](const Part& self) {
             return nb::make_tuple(pickle_version, to_string(self.kind), self.index, self.name, self.work,
                                   self.busy_seconds, self.bytes_to_device, self.bytes_from_device);
           })
      .def("__setstate__", [](Part* self, const nb::tuple& state) {
        check_version(state);
        new (self)
            Part{kind_named(state[1]),      nb::cast<int>(state[2]),    nb::cast<std::string>(state[3]),
                 nb::cast<Index>(state[4]), nb::cast<double>(state[5]), nb::cast<Index>(state[6]),
                 nb::cast<Index>(state[7])};
      });
}

}  // namespace

void bind_report(nb::module_& module) {
  bind_part(module);
  nb::class_<Report>(module, "Report",
                     "What ran where, for how long, and why. Print it for a few lines to read.")
      .def_prop_ro(
          "device", [](const Report& self) { return to_string(self.device); },
          "What was used: 'cpu', 'gpu' or 'hybrid'.")
      .def_ro("reason", &Report::reason, "Why that was used.")
      .def_ro("seconds", &Report::seconds, "The time of the job, without compiling or converting its inputs.")
      .def_prop_ro(
          "devices", [](const Report& self) { return self.devices; },
          "A DeviceReport for each device that had work.")
      .def_ro("notes", &Report::notes, "What went wrong without ending the call.")
      .def("work_fraction", &Report::work_fraction, nb::arg("part"),
           "A device's part of all the work, from 0 to 1.")
      .def("idle_seconds", &Report::idle_seconds, nb::arg("part"), "For how long a device had nothing to do.")
      .def(
          "work_on", [](const Report& self, nb::handle kind) { return self.work_on(kind_named(kind)); },
          nb::arg("kind"), "The work of all devices of one kind: 'cpu' or 'gpu'.")
      .def(
          "__add__", [](Report self, const Report& next) { return self += next; }, nb::is_operator())
      .def("__str__", [](const Report& self) { return to_string(self); })
      .def("__repr__",
           [](const Report& self) {
             return fmt::format("<Report {} in {:.3g} s: {}>", to_string(self.device), self.seconds,
                                self.reason);
           })
      .def("__getstate__",
           [](const Report& self) {
             return nb::make_tuple(pickle_version, to_string(self.device), self.reason, self.seconds,
                                   std::vector(self.devices), self.notes);
           })
      .def("__setstate__", [](Report* self, const nb::tuple& state) {
        check_version(state);
        new (self) Report{device_named(state[1]), nb::cast<std::string>(state[2]), nb::cast<double>(state[3]),
                          nb::cast<std::vector<DeviceReport>>(state[4]),
                          nb::cast<std::vector<std::string>>(state[5])};
      });
}

}  // namespace yoke::python
