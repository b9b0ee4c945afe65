#include "runtime/work_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr Index most = highest<Index> / 4;  // which keeps sums of sizes from overflowing

}  // namespace

void check_work(const std::string& where, const Work& work, const RawBodies& bodies) {
  if (work.items < 0 || work.items > most)
    throw Error(fmt::format("{}: there cannot be {} items", where, work.items));
  if (work.grain < 1 || work.grain > most)
    throw Error(fmt::format("{}: the grain cannot be {}", where, work.grain));
  if (!bodies.cpu && !bodies.gpu && !bodies.test) throw Error(where + ": there is no body");
  if (!work.cost_before) return;
  const double first = work.cost_before(0);
  const double last = work.cost_before(work.items);
  if (!std::isfinite(last - first) || last < first) {
    throw Error(fmt::format("{}: cost_before goes from {} to {}, but must be finite and never fall", where,
                            first, last));
  }
}

void check_array(const std::string& where, const Work& work, std::size_t number, const RawUse& use) {
  if (use.size < 0 || use.size > most / use.element_bytes) {
    throw Error(fmt::format("{}: array {} cannot have {} elements", where, number, use.size));
  }
  if (!use.is_callers()) return;
  if (use.size > 0 && use.data == nullptr && use.temporary < 0) {
    throw Error(fmt::format("{}: array {} is a null pointer", where, number));
  }
  if (!use.layout || !use.layout->is_regular()) return;
  const Index each = use.layout->per_item();
  if (each < 1 || each > most || divide_up(use.size, each) != work.items) {
    throw Error(fmt::format(
        "{}: array {} has {} elements, which is not {} for each of {} items; set items, or give a layout{}",
        where, number, use.size, each, work.items,
        use.access == Access::read ? ", or use reads_all" : ", or in a graph use writes_all or updates_all"));
  }
}

RawSlice slice_of(const RawUse& use, void* memory, Interval chunk) {
  const Interval wanted = use.layout ? (*use.layout)(chunk) : Interval{0, use.size};
  const Index first = std::clamp<Index>(wanted.first, 0, use.size);
  return {{first, std::clamp(wanted.end, first, use.size)},
          static_cast<char*>(memory) + first * use.element_bytes};
}

}  // namespace yoke::detail
