// Bodies for every kind of device, made from the rule for one item.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke {  // NOLINT(modernize-concat-nested-namespaces): not under nvcc

#ifdef __CUDACC__
namespace detail {

inline constexpr int item_threads = 128;

template <class Rule, class... Slices>
__global__ void items(Interval chunk, Rule rule, Slices... slices) {
  const Index stride = Index{gridDim.x} * item_threads;
  for (Index item = chunk.first + Index{blockIdx.x} * item_threads + threadIdx.x; item < chunk.end;
       item += stride) {
    rule(item, slices...);
  }
}

}  // namespace detail

// nvcc and g++ make different things of the same call, so each has a namespace of its own.
inline namespace with_cuda {
#else
inline namespace without_cuda {
#endif

/// Converts to the Bodies that a call needs.
template <class Rule>
struct EachItem {
  Rule rule;

  template <class... Elements>
  operator Bodies<Elements...>() const {
    Bodies<Elements...> bodies;
    bodies.cpu = bodies.test = [shared = rule](Chunk chunk, Slice<Elements>... slices) {
      const Rule own = shared;  // which no store can change, so that the loop may vectorise
      for (Index item = chunk.first; item < chunk.end; ++item) own(item, slices...);
    };
#ifdef __CUDACC__
    bodies.gpu = [shared = rule](Chunk chunk, Slice<Elements>... slices) {
      const auto blocks = static_cast<unsigned>(
          yoke::min(detail::divide_up(chunk.size(), detail::item_threads), Index{1} << 30));
      detail::items<<<blocks, detail::item_threads, 0, chunk.stream>>>(Interval(chunk), shared, slices...);
    };
#endif
    return bodies;
  }
};

/// `rule(item, slices...)` is a YOKE_HD function. The CPU calls it in a loop. If nvcc compiles the call, a
/// GPU calls it too, in a thread for each item.
template <class Rule>
EachItem<Rule> each_item(const Rule& rule) {
  static_assert(std::is_trivially_copyable_v<Rule>,
                "a rule is copied to each device byte by byte: give it its arrays through yoke::uses");
  return {rule};
}

}  // namespace with_cuda or without_cuda
}  // namespace yoke
