// Work sharing: the area of the Mandelbrot set, from a grid whose rows differ a lot in cost.
// Usage: share_work [SIDE]
#include <iostream>
#include <string>
#include <vector>

#include "yoke/yoke.hpp"

// An item is a run of points in one row. Its result is how many of them stay bounded.
struct CountBounded {
  static constexpr yoke::Index run = 8;
  yoke::Index side;

  YOKE_HD void operator()(yoke::Index item, yoke::Slice<const float> axis, yoke::Slice<int> counts) const {
    counts[item] = 0;
    for (yoke::Index point = item * run; point < yoke::min((item + 1) * run, side * side); ++point) {
      const float a = axis[point % side];
      const float b = axis[point / side];
      float x = 0;
      float y = 0;
      for (int step = 0; step < 1000 && x * x + y * y <= 4; ++step) {
        const float next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
      }
      counts[item] += x * x + y * y <= 4 ? 1 : 0;
    }
  }
};

int main(int count, char** words) try {
  const yoke::Index side = count == 2 ? std::stoi(words[1]) : 1000;
  if (side < 1) throw yoke::Error("the side must be at least 1");
  const double spacing = 4.0 / static_cast<double>(side);
  std::vector<float> axis;
  axis.reserve(static_cast<std::size_t>(side));
  for (yoke::Index k = 0; k < side; ++k)
    axis.push_back(static_cast<float>(spacing * (static_cast<double>(k) + 0.5) - 2));

  // The sum is of floating-point numbers, and is still the same on every device: it is taken in order.
  double area = 0;
  const auto add = [&](int bounded) { area += bounded * spacing * spacing; };

  const yoke::Context context;
  const yoke::Report report = yoke::share(
      context, {.name = "mandelbrot", .items = (side * side + CountBounded::run - 1) / CountBounded::run},
      yoke::uses(yoke::reads_all(axis), yoke::merges<int>(add)), yoke::each_item(CountBounded{side}));
  std::cout << "area " << area << '\n' << to_string(report);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
