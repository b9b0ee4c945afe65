#include "runtime/work_checks.hpp"

#include <fmt/format.h>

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

void check_array(const std::string& where, std::size_t number, const RawUse& use) {
  if (use.size < 0 || use.size > most / use.element_bytes) {
    throw Error(fmt::format("{}: array {} cannot have {} elements", where, number, use.size));
  }
  if (use.size > 0 && use.data == nullptr && use.temporary < 0) {
    throw Error(fmt::format("{}: array {} is a null pointer", where, number));
  }
}

}  // namespace yoke::detail
