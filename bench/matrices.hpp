// The six unlike matrices on which the sparse products race their peers.
#pragma once

#include <cmath>
#include <cstdio>
#include <string>

#include "workloads/sparse.hpp"

namespace yoke::bench {

/// With at least 50 million entries, or with as many in their squares.
enum class Sized { for_vectors, for_squares };

/// Calls `visit(name, matrix)`.
void for_each_matrix(const Context& context, Sized sized, const auto& visit) {
  const bool is_large = sized == Sized::for_vectors;
  const auto each = [&](const std::string& name, const Generated& matrix) {
    visit(name + " of " + std::to_string(matrix.indices.size()), matrix);
  };
  each("R-MAT", is_large ? rmat(context, 1 << 22, 16) : rmat(context, 1 << 17, 4));
  each("uniform", is_large ? uniform(context, 1 << 22, 16) : uniform(context, 1 << 20, 8));
  each("5-point mesh", mesh(context, is_large ? 1 << 24 : 1 << 22, mesh_with(5)));
  each("27-point mesh", mesh(context, is_large ? 1 << 21 : 1 << 19, mesh_with(27)));
  each("mesh of 3 x 3 blocks", mesh(context, is_large ? 3 << 18 : 3 << 16, mesh_with(81)));
  each("band with a full row", arrow(context, is_large ? 1 << 23 : 1 << 22, 8));
}

class Ratios {
 public:
  void add(double ratio) {
    logarithms_ += std::log(ratio);
    ++count_;
  }
  void show(const char* title) const {
    std::printf("%s: geometric mean %.2f\n", title, std::exp(logarithms_ / count_));
  }

 private:
  double logarithms_ = 0, count_ = 0;
};

}  // namespace yoke::bench
