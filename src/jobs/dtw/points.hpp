// Lists of multivariate series in the form that the rule for points takes.
#pragma once

#include "jobs/dtw/warping.hpp"
#include "jobs/pairs/lists.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::detail {

class PointLists {
 public:
  /// From lists of `T` on the host, whose lengths are multiples of `dimensions`.
  template <class T>
  PointLists(const OwnedLists& lists, Index dimensions, T /*type*/)
      : kind_(lists.lists().kind), dimensions_(dimensions) {
    a_.take<T>(lists.members().a(), lists.lists().a.count, dimensions);
    b_.take<T>(lists.members().b(), lists.lists().b.count, dimensions);
  }

  /// Gives the numbers to the GPUs. One has them in its memory, and several read them from the host's.
  void share_with_gpus(const Context& context) {
    const Location where = context.devices().size() == 2 ? Location::gpu() : Location::host();
    for (List* list : {&a_, &b_}) {
      list->copy.emplace(context, std::ssize(list->numbers), where);
      yoke::copy(context.with_progress({}), list->numbers, list->copy->view());
    }
  }

  PairLists lists() const { return {kind_, a_.raw(), b_.raw()}; }
  OfPoints points() const {
    return {{a_.numbers.data(), b_.numbers.data()},
            {a_.copy ? a_.copy->data() : nullptr, b_.copy ? b_.copy->data() : nullptr},
            dimensions_};
  }

 private:
  struct List {
    std::vector<double> numbers;
    std::vector<Index> places, starts{0};  // of each point in `numbers`, and of each series in `places`
    std::optional<Buffer<double>> copy;

    template <class T>
    void take(const Side& side, Index count, Index dimensions) {
      for (Index k = 0; k < count; ++k) {
        const auto* first = static_cast<const T*>(side.data(k));
        numbers.insert(numbers.end(), first, first + side.size(k));
        starts.push_back(std::ssize(numbers) / dimensions);
      }
      for (Index point = 0; point < starts.back(); ++point) places.push_back(point * dimensions);
    }
    RawList raw() const {
      return {places.data(),    std::ssize(places),     sizeof(Index),
              Location::host(), std::ssize(starts) - 1, starts};
    }
  };

  PairOrder::Kind kind_;
  Index dimensions_;
  List a_, b_;
};

}  // namespace yoke::detail
