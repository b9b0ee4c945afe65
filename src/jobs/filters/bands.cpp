#include "jobs/filters/bands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/arrays/choice.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail::filters {
namespace {

constexpr Index grain_rows = 8;  // of a GPU's warp, and two of a thread's blocks

// Fewer rows where they are few or slow, so that all threads have work and soon see a cancellation.
Index rows_in_a_grain(const Context& context, const Filter& filter, const RawImage& image) {
  constexpr double most_seconds = 0.1, least_seconds = 2e-5;
  const double row_seconds = filter.thread_seconds * static_cast<double>(image.row_samples());
  Index rows = grain_rows;
  while (rows > 1 && (static_cast<double>(rows) * row_seconds > most_seconds ||
                      (rows * context.threads() > image.height && row_seconds > least_seconds))) {
    rows /= 2;
  }
  return grain_for(context, image.height, rows);
}

Report share_rows(const Context& context, const Filter& filter, const ImagePair& images, const RawImage& out,
                  bool brief) {
  const RawImage& in = images.in;
  const auto band_of = [&](Chunk chunk, Slice<const char> from, Slice<char> to) {
    return Band{{chunk.first / in.width, chunk.end / in.width},
                {images.type(), const_cast<char*>(from.data), from.first / in.stride, in.stride},
                {images.type(), to.data, to.first / out.stride, out.stride},
                in.height,
                in.width,
                in.channels};
  };
  const auto on_cpu = [&](Chunk chunk, auto from, auto to, Slice<const float> tables, auto /*scratch*/) {
    filter.cpu(band_of(chunk, from, to), tables.data);
  };
  const auto on_gpu = [&](Chunk chunk, auto from, auto to, Slice<const float> tables, Slice<char> room) {
    filter.gpu(band_of(chunk, from, to), tables.data, reinterpret_cast<float*>(room.data), chunk.stream);
  };
  const Index scratch_bytes = filter.needs_scratch ? in.channels * Index{sizeof(float)} : 0;
  const Index grain = std::max<Index>(in.width, 1) * rows_in_a_grain(context, filter, in);
  return share(context, {.name = filter.name, .items = in.pixels(), .grain = grain},
               {.is_foreseeable = true, .is_brief = brief},
               uses(erased_use<const char>(Access::read, in.samples, in.rows_layout(filter.reach)),
                    erased_use(Access::write, out.samples, out.rows_layout()), reads_all(filter.tables),
                    scratch([=](Interval pixels) { return pixels.size() * scratch_bytes; })),
               {on_cpu, on_gpu});
}

// A band travels with the gaps between its rows, and those of the output are not the job's to write.
Report share_rows_of_copy(const Context& context, const Filter& filter, const ImagePair& images) {
  const RawImage& out = images.out;
  const HostArray packed(out.pixels() * out.channels, out.samples.element_bytes);
  Report report = share_rows(context, filter, images,
                             {packed, out.height, out.width, out.channels, out.row_samples()}, false);
  const Index row_bytes = out.row_samples() * packed.element_bytes;
  copy_rows(
      context,
      {out.samples.data, packed.data, row_bytes, out.height, out.stride * packed.element_bytes, row_bytes},
      out.samples.location, Location::host(), report);
  return report;
}

}  // namespace

ImagePair::ImagePair(std::string_view job, const RawImage& input, const RawImage& output)
    : in(input), out(output) {
  if (in.height != out.height || in.width != out.width || in.channels != out.channels) {
    throw Error(fmt::format("{}: the image has {} x {} pixels of {} channels, and the output {} x {} of {}",
                            job, in.width, in.height, in.channels, out.width, out.height, out.channels));
  }
  check_apart(job, out.samples, in.samples);
}

Report filter_bands(const Context& context, const Filter& filter, const ImagePair& images) {
  const RawImage &in = images.in, &out = images.out;
  const auto samples = static_cast<double>(in.pixels() * in.channels);
  const Costs costs{fmt::format("{} {} of {} x {} bytes", filter.name, filter.variant, in.channels,
                                in.samples.element_bytes),
                    in.pixels(),
                    filter.thread_seconds * samples,
                    filter.processor_seconds * samples,
                    in.samples.bytes(),
                    out.samples.bytes()};
  return run_on_best_device(context, costs, {in.samples, out.samples}, [&](const Context& on) {
    const Location worker =
        on.device() == Device::cpu ? Location::host() : home_of({in.samples, out.samples});
    const bool stays =
        out.samples.location == worker && on.device() == (worker.is_host() ? Device::cpu : Device::gpu);
    return out.has_gaps() && !stays ? share_rows_of_copy(on, filter, images)
                                    : share_rows(on, filter, images, out, is_brief(on, costs));
  });
}

}  // namespace yoke::detail::filters
