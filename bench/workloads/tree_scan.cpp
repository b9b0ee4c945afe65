// The non-recursive prefix sums of the textbooks, with the minimum. Going up, each level has the totals of
// the pairs below it. Going down, each level's prefixes come from those above. The input stands for the
// lowest level of the totals, and a level's prefixes replace its totals, which saves the textbook's two
// copies.
#include "runtime/share/manner.hpp"
#include "workloads/arrays.hpp"
#include "workloads/scan.hpp"

namespace yoke::bench {

struct TreeUp {
  const int* below;
  int* totals;

  YOKE_HD void operator()(Index k) const { totals[k] = yoke::min(below[2 * k], below[2 * k + 1]); }
};

// An item is a pair of a level of `size`.
struct TreeDown {
  const int *above, *totals;
  int* prefixes;
  Index size;

  YOKE_HD void operator()(Index k) const {
    prefixes[2 * k] = k == 0 ? totals[0] : yoke::min(above[k - 1], totals[2 * k]);
    if (2 * k + 1 < size) prefixes[2 * k + 1] = above[k];
  }
};

namespace {

// `each(items, rule)` runs one level. `upper` has room for `size`.
template <class Each>
void tree_scan(const int* in, int* out, Index size, int* upper, const Each& each) {
  if (size > 1) {
    each(size / 2, TreeUp{in, upper});
    tree_scan(upper, upper, size / 2, upper + size / 2, each);
  }
  each((size + 1) / 2, TreeDown{upper, in, out, size});
}

class TreeScan final : public ScanWorkload {
 public:
  explicit TreeScan(const Setup& setup) : ScanWorkload(setup, true), upper_(in.host().size()) {}

  Report run(const Context& on) override {
    const Index size = std::ssize(upper_);
    const Context threads = on.on(Device::cpu).unobserved();
    Bodies<const int, int, char> bodies;
    bodies.cpu = [&](Chunk /*all*/, auto from, auto to, auto /*room*/) {
      tree_scan(from.data, to.data, size, upper_.data(), [&](Index items, auto rule) {
        constexpr Index grain = 1 << 14;
        const Bodies<> level = each_item(rule);
        if (items <= grain) return level.cpu({{0, items}});
        share(threads, {.items = items, .grain = grain}, uses(), level);
      });
    };
    if (Bodies<>(each_item(TreeUp{})).gpu) {
      bodies.gpu = [&](Chunk all, auto from, auto to, Slice<char> room) {
        tree_scan(from.data, to.data, size, reinterpret_cast<int*>(room.data),
                  [&](Index items, auto rule) { Bodies<>(each_item(rule)).gpu({{0, items}, all.stream}); });
      };
    }
    return detail::share(on, {.name = "tree scan", .items = size, .grain = size}, {.is_brief = true},
                         uses(reads(in.view()), writes(out.view()),
                              detail::scratch([](Interval all) { return all.size() * Index{sizeof(int)}; })),
                         bodies);
  }

  void run_plain() override {
    tree_scan(in.host().data(), out.host().data(), std::ssize(upper_), upper_.data(),
              [](Index items, auto rule) {
                for (Index k = 0; k < items; ++k) rule(k);
              });
    out.hold();
  }

 private:
  std::vector<int> upper_;
};

}  // namespace

std::unique_ptr<Workload> tree_minima(const Setup& setup) { return std::make_unique<TreeScan>(setup); }

}  // namespace yoke::bench
