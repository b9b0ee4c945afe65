#include "yoke/jobs/sort.hpp"

#include <numeric>

#include "workloads/arrays.hpp"
#include "workloads/large.hpp"

namespace yoke::bench {
namespace {

template <class Key, bool WantsIndices>
class Sort final : public Workload {
  using Out = std::conditional_t<WantsIndices, Index, Key>;

 public:
  Sort(const Setup& setup, const auto& make)
      : context_(setup.context),
        keys_(setup, made_values(context_, setup.rows * setup.columns, make)),
        out_(setup, std::vector<Out>(keys_.host().size())) {}

  Index most_plain_cells() const override { return Index{1} << 24; }

  Report run(const Context& on) override {
    if constexpr (WantsIndices) {
      return argsort(on, keys_.view(), out_.view()).report;
    } else {
      return yoke::sort(on, keys_.view(), out_.view()).report;
    }
  }

  void run_plain() override {
    std::vector<Out>& out = out_.host();
    if constexpr (WantsIndices) {
      std::iota(out.begin(), out.end(), 0);
    } else {
      out = keys_.host();
    }
    std::sort(out.begin(), out.end(), order());
    out_.hold();
  }

  double take_answer() override { return take_digest(context_, out_); }

  // One run's, once it is seen to be in order, and to have what it should.
  std::optional<double> other_answer(const Context& context) override {
    run(context);
    out_.pull(context);
    const std::vector<Out>& out = out_.host();
    std::atomic<bool> is_right = true;
    if constexpr (WantsIndices) {
      const auto [least, greatest] = std::ranges::minmax(out);
      is_right = least == 0 && greatest + 1 == std::ssize(out);
    } else {
      is_right = digest(context, out, 0) == digest(context, keys_.host(), 0);
    }
    on_all_threads(context, is_right ? std::ssize(out) - 1 : 0, [&](Chunk chunk) {
      const auto first = out.begin() + chunk.first, end = out.begin() + chunk.end + 1;
      if (!std::is_sorted(first, end, order()) || (WantsIndices && std::adjacent_find(first, end) != end))
        is_right = false;
    });
    if (!is_right) throw Error("a sort's result is wrong");
    return take_answer();
  }

 private:
  auto order() {
    if constexpr (WantsIndices) {
      return [keys = keys_.host().data()](Index a, Index b) {
        return std::pair(keys[a], a) < std::pair(keys[b], b);
      };
    } else {
      return std::less<>();
    }
  }

  Context context_;
  Placed<Key> keys_;
  Placed<Out> out_;
};

std::unique_ptr<Workload> integer_sort(const Setup& setup, int (*make)(Index, std::uint64_t)) {
  return std::make_unique<Sort<int, false>>(setup, make);
}

}  // namespace

std::unique_ptr<Workload> random_sort(const Setup& setup) {
  return integer_sort(setup, [](Index /*k*/, std::uint64_t bits) { return static_cast<int>(bits); });
}

std::unique_ptr<Workload> equal_sort(const Setup& setup) {
  return integer_sort(setup, [](Index /*k*/, std::uint64_t /*bits*/) { return 1234567; });
}

std::unique_ptr<Workload> sorted_sort(const Setup& setup) {
  return integer_sort(setup,
                      [](Index k, std::uint64_t /*bits*/) { return static_cast<int>(k % (Index{1} << 31)); });
}

std::unique_ptr<Workload> skewed_sort(const Setup& setup) {
  return integer_sort(
      setup, [](Index /*k*/, std::uint64_t bits) { return static_cast<int>(bits >> 33 >> bits % 31); });
}

std::unique_ptr<Workload> double_sort(const Setup& setup) {
  return std::make_unique<Sort<double, false>>(setup, [](Index /*k*/, std::uint64_t bits) {
    const auto part = [](std::uint64_t own) { return static_cast<double>(own) * 0x1p-64 - 0.5; };
    return part(bits) + part(scrambled(bits)) + part(scrambled(~bits));
  });
}

std::unique_ptr<Workload> index_sort(const Setup& setup) {
  return std::make_unique<Sort<float, true>>(
      setup, [](Index /*k*/, std::uint64_t bits) { return static_cast<float>(bits) * 0x1p-64F; });
}

}  // namespace yoke::bench
