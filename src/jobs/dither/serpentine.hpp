// Error diffusion that scans every other row from right to left. A row starts where the one above ends, so
// there is no wavefront, and this is a loop on the caller's thread.
#pragma once

#include "jobs/dither/scan.hpp"
#include "runtime/channel.hpp"
#include "runtime/runtime.hpp"
#include "yoke/core/matrix.hpp"

namespace yoke::detail::dithering {

/// Stands in on the host for an image that may be on a GPU.
template <class Pixel>
class OnHost {
 public:
  explicit OnHost(MatrixView<Pixel> image) : image_(image) {
    if (!image.location.is_host()) copy_ = {image.rows, image.columns};
  }

  MatrixView<Pixel> view() { return image_.location.is_host() ? image_ : copy_.view(); }
  void fetch(Runtime& runtime, const Monitor& monitor, Report& report) {
    move(runtime, monitor, copy_.view(), image_, report);
  }
  void store(Runtime& runtime, const Monitor& monitor, Report& report) {
    move(runtime, monitor, image_, copy_.view(), report);
  }

 private:
  using Plain = std::remove_const_t<Pixel>;

  void move(Runtime& runtime, const Monitor& monitor, MatrixView<Plain> to, MatrixView<const Plain> from,
            Report& report) {
    if (copy_.elements().empty()) return;
    constexpr Index size = sizeof(Pixel);
    copy_and_wait(runtime, monitor,
                  {to.data, from.data, to.columns * size, to.rows, to.stride * size, from.stride * size},
                  to.location, from.location, report);
  }

  MatrixView<Pixel> image_;
  Matrix<Plain> copy_;
};

template <class Quantiser>
Report serpentine(const Context& context, const Weights& weights, const Quantiser& quantiser,
                  Input<Quantiser> input, Output output) {
  const std::string reason = "a serpentine scan has no wavefront, so it runs on one CPU thread";
  if (context.device() == Device::gpu || context.device() == Device::hybrid)
    throw DeviceError("dither: " + reason + ", not on " + std::string(to_string(context.device())));
  const Index pixels = input.rows * input.columns;
  Monitor monitor(context, "serpentine", "cells", pixels);
  Runtime& runtime = context.runtime();
  Report report{Device::cpu, reason, 0, {}};

  OnHost from(input);
  OnHost to(output);
  from.fetch(runtime, monitor, report);
  DeviceReport part = runtime.cpu().empty_report();
  part.work = pixels;
  part.busy_seconds = monitor.time(monitor.name(), "cells", pixels, [&] {
    scan(weights, quantiser, from.view(), to.view(), Scan::to_and_fro, [&] { monitor.advance(scan_piece); });
  }) / context.threads();
  add_part(report, part);
  to.store(runtime, monitor, report);
  monitor.conclude(report);
  return report;
}

}  // namespace yoke::detail::dithering
