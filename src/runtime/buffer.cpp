#include "yoke/runtime/buffer.hpp"

#include <fmt/format.h>

#include "runtime/channel.hpp"
#include "runtime/runtime.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {

std::shared_ptr<void> allocate(const Context& context, Index count, Index element_bytes, Location location) {
  if (count < 0 || count > highest<Index> / 4 / element_bytes) {
    throw Error(fmt::format("a Buffer cannot have {} elements", count));
  }
  const Index bytes = count * element_bytes;
  if (location.is_host() && context.gpu_problem()) return allocate_host(bytes);
  Accelerator& device = context.runtime().owner(location.is_host() ? Location::gpu() : location);
  struct Held {
    Context context;  // outlives the memory
    std::shared_ptr<void> memory;
  };
  const auto held = std::make_shared<Held>(
      Held{context, location.is_host() ? device.allocate_page_locked(bytes) : device.allocate(bytes)});
  return {held, held->memory.get()};
}

void copy(const Context& context, View<const char> from, View<char> to, Index element_bytes) {
  if (from.size != to.size || from.size < 0) {
    throw Error(fmt::format("copy: the source has {} elements and the target {}", from.size, to.size));
  }
  Monitor monitor(context, "copy", "bytes", from.size * element_bytes);
  Report report{
      to.location.is_host() && from.location.is_host() ? Device::cpu : Device::gpu, "a copy", 0, {}};
  copy_and_wait(context.runtime(), monitor, {to.data, from.data, from.size * element_bytes}, to.location,
                from.location, report);
  monitor.conclude(report);
}

}  // namespace yoke::detail
