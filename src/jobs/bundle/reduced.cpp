#include "jobs/bundle/reduced.hpp"

#include <algorithm>
#include <atomic>

#include "jobs/arrays/vectors.hpp"
#include "jobs/bundle/arrangement.hpp"

namespace yoke::detail::bundling {
namespace {

constexpr Index most_products = 500;
// The search ends when its latest gain, times its length, is under this part of its whole gain: see Nash and
// Sofer, "Assessing a search direction within a truncated-Newton method".
constexpr double forcing = 0.1;

double added_to(const Reduced& system, const CameraSums& sums, int i) {
  return system.damping * damped_part(sums.diagonal[i]);
}

double own_element(const Reduced& system, const CameraSums& sums, int i, int j) {
  const int low = std::min(i, j), high = std::max(i, j);
  return sums.block[high * (high + 1) / 2 + low] + (i == j ? added_to(system, sums, i) : 0);
}

// By Gauss and Jordan, which needs no pivoting if the block is positive definite.
bool invert(double* block) {
  for (int k = 0; k < camera_size; ++k) {
    double* const pivots = block + k * camera_size;
    if (!(pivots[k] > 0)) return false;
    const double inverse = 1 / std::exchange(pivots[k], 1);
    for (int j = 0; j < camera_size; ++j) pivots[j] *= inverse;
    for (double* row = block; row < block + block_size; row += camera_size) {
      if (row == pivots) continue;
      const double factor = std::exchange(row[k], 0);
      for (int j = 0; j < camera_size; ++j) row[j] -= factor * pivots[j];
    }
  }
  return true;
}

// In as many sums as a camera has numbers, so that vectors can make them.
double dot(const double* a, const double* b, Index size) {
  double sums[camera_size] = {}, total = 0;
  for (Index k = 0; k < size; k += camera_size) {
    for (int i = 0; i < camera_size; ++i) sums[i] += a[k + i] * b[k + i];
  }
  for (const double sum : sums) total += sum;
  return total;
}

void precondition(const double* inverses, const double* in, Index size, double* out) {
  for (Index k = 0; k < size; k += camera_size, inverses += block_size) {
    double sums[camera_size] = {};
    for (int i = 0; i < camera_size; ++i) {
      for (int j = 0; j < camera_size; ++j) sums[j] += in[k + i] * inverses[i * camera_size + j];
    }
    std::ranges::copy(sums, out + k);
  }
}

}  // namespace

bool solve_directly(const Reduced& system, Isa isa, const Parallel& parallel, Cholesky& matrix,
                    double* step) {
  const Index cameras = std::ssize(system.cameras);
  // One thread fills a small matrix, since one will factor it, from its own cache.
  parallel.for_ranges(cameras, 64, [&](Index first, Index end) {
    for (Index b = first; b < end; ++b) {
      const CameraSums& sums = system.cameras.data()[b];
      for (int i = 0; i < camera_size; ++i) step[b * camera_size + i] = -sums.gradient[i];
      for (Index a = 0; a <= b; ++a) {
        const double* const coupling = system.pairs + pair_key(a, b) * block_size;
        for (int i = 0; i < camera_size; ++i) {
          for (int j = a == b ? i : 0; j < camera_size; ++j) {
            matrix(a * camera_size + i, b * camera_size + j) =
                (a == b ? own_element(system, sums, i, j) : 0) - coupling[i * camera_size + j];
          }
        }
      }
    }
  });
  if (!matrix.factor(isa, parallel)) return false;
  matrix.solve(step);
  return true;
}

ConjugateGradients::ConjugateGradients(Index cameras, double* direction)
    : size_(cameras * camera_size),
      direction_(direction),
      inverses_(static_cast<std::size_t>(cameras * block_size)) {
  for (auto* vector : {&added_, &target_, &residual_, &product_})
    vector->resize(static_cast<std::size_t>(size_));
}

bool ConjugateGradients::prepare(const Reduced& system, const Parallel& parallel) {
  std::atomic<bool> is_definite = true;
  parallel.for_ranges(std::ssize(system.cameras), 64, [&](Index first, Index end) {
    for (Index k = first; k < end; ++k) {
      const CameraSums& sums = system.cameras.data()[k];
      double* const block = inverses_.data() + k * block_size;
      for (int i = 0; i < camera_size; ++i) {
        added_.data()[k * camera_size + i] = added_to(system, sums, i);
        target_.data()[k * camera_size + i] = -sums.gradient[i];
        for (int j = 0; j < camera_size; ++j) block[i * camera_size + j] = own_element(system, sums, i, j);
      }
      if (!invert(block)) is_definite = false;
    }
  });
  return is_definite;
}

std::optional<Index> ConjugateGradients::solve(const Reduced& system, Isa isa, const Parallel& parallel,
                                               const Multiply& multiply, double* step) {
  if (!prepare(system, parallel)) return std::nullopt;
  residual_ = target_;
  std::fill_n(step, size_, 0.0);
  std::fill_n(direction_, size_, 0.0);
  double *const residual = residual_.data(), *const product = product_.data(), *const direction = direction_;
  const Index size = size_;
  double norm = 1, gain = 0;
  for (Index count = 1;; ++count) {
    with_isa(isa, [&](auto /*set*/) {
      precondition(inverses_.data(), residual, size, product);
      const double before = std::exchange(norm, dot(residual, product, size)), kept = norm / before;
      for (Index k = 0; k < size; ++k) direction[k] = product[k] + kept * direction[k];
    });
    if (norm == 0) return count - 1;
    const double* const undamped = multiply();
    for (Index k = 0; k < size; ++k) product[k] = undamped[k] + added_.data()[k] * direction[k];
    const double length = norm / dot(direction, product, size);
    if (!(length > 0) || !std::isfinite(length)) return count > 1 ? std::optional(count) : std::nullopt;
    for (Index k = 0; k < size; ++k) {
      step[k] += length * direction[k];
      residual[k] -= length * product[k];
    }
    gain += length * norm;
    if (count == most_products || static_cast<double>(count) * length * norm < forcing * gain) return count;
  }
}

}  // namespace yoke::detail::bundling
