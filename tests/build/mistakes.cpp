// Each value of MISTAKE must fail to compile, with the message that CMakeLists.txt expects. With none, it
// compiles.
#include <vector>

#include "yoke/table/solve_batch.hpp"

#ifndef MISTAKE
#define MISTAKE 0
#endif

struct Rule {
  using Cell = int;
  using Reads = yoke::Reads<yoke::west, yoke::north>;
#if MISTAKE == 1
  std::vector<int> table;
#elif MISTAKE == 5
  YOKE_HD int prepare(int x) { return 2 * x; }
#elif MISTAKE == 6
  YOKE_HD int south(const auto& cell) { return 2 * cell; }
#elif MISTAKE == 9
  int on_host(int x) const { return 2 * x; }
#endif

  YOKE_HD Cell border(yoke::Index /*i*/, yoke::Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& at, int x) const {
#if MISTAKE == 2
    x += at.north_west();
#elif MISTAKE == 9
    x = on_host(x);
#endif
    return at.west() + at.north() + x;
  }
};

template <class N>
struct WithMember {
  using Cell = N;
  using Reads = yoke::Reads<yoke::west>;
  N gap = 2;
  yoke::Index longest = 9;

  YOKE_HD yoke::Index bound(yoke::Index /*rows*/, yoke::Index /*columns*/) const { return longest; }
  YOKE_HD Cell border(yoke::Index /*i*/, yoke::Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& /*at*/, N x, N y) const { return gap + (x != y); }
};

int use(const yoke::Context& context, const std::vector<int>& values) {
#if MISTAKE == 3
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::columns(values)).last;
#elif MISTAKE == 4
  yoke::Matrix<float> output(1, 1);
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::keep_cells(output)).last;
#elif MISTAKE == 7
  return yoke::solve(context, Rule{}, values).last;
#elif MISTAKE == 8
  return yoke::solve(context, Rule{}, yoke::cells(values)).last;
#elif MISTAKE == 10
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::shape(1, 1), yoke::band(1)).last;
#elif MISTAKE == 11
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::shape(1, 1), yoke::keep_path()).last;
#elif MISTAKE == 12
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::shape(1, 1), yoke::narrow()).last;
#elif MISTAKE == 13
  return sizeof(yoke::Reads<yoke::west, yoke::east>);
#elif MISTAKE == 14
  return yoke::solve(context, WithMember<int>{}, yoke::rows(values), yoke::columns(values), yoke::narrow())
      .last;
#elif MISTAKE == 15
  return sizeof(yoke::within(std::vector<std::vector<int> >{}));
#elif MISTAKE == 16
  return yoke::solve_batch(context, WithMember<int>{}, yoke::within(yoke::Ragged<int>()), yoke::keep_max())
      .seconds;
#else
  return yoke::solve(context, Rule{}, yoke::rows(values), yoke::shape(std::ssize(values), 3)).last;
#endif
}
