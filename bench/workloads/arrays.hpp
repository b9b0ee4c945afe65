// The jobs on arrays, of `rows` times `columns` elements, and on images of that size.
#pragma once

#include "workloads/workload.hpp"

namespace yoke::bench {

/// Sums and minima of int32.
std::unique_ptr<Workload> running_sums(const Setup& setup);
std::unique_ptr<Workload> running_minima(const Setup& setup);
/// The baseline for minima: a tree, a level at a time. Its plain loop is the same tree.
std::unique_ptr<Workload> tree_minima(const Setup& setup);

/// Keys of int32: random, all equal, already sorted, and each half as large as the last at random.
std::unique_ptr<Workload> random_sort(const Setup& setup);
std::unique_ptr<Workload> equal_sort(const Setup& setup);
std::unique_ptr<Workload> sorted_sort(const Setup& setup);
std::unique_ptr<Workload> skewed_sort(const Setup& setup);
/// Doubles of a bell-shaped spread, and the indices of random floats.
std::unique_ptr<Workload> double_sort(const Setup& setup);
std::unique_ptr<Workload> index_sort(const Setup& setup);

/// Grey images: random, with all but one pixel in a hundred alike, and of 16 bits. Then floats in 256 bins.
std::unique_ptr<Workload> random_histogram(const Setup& setup);
std::unique_ptr<Workload> hot_histogram(const Setup& setup);
std::unique_ptr<Workload> deep_histogram(const Setup& setup);
std::unique_ptr<Workload> binned_histogram(const Setup& setup);

/// A window of 15 x 15. The kernel is random, on grey floats or bytes, or a Gaussian, on bytes.
std::unique_ptr<Workload> float_convolution(const Setup& setup);
std::unique_ptr<Workload> byte_convolution(const Setup& setup);
std::unique_ptr<Workload> separable_convolution(const Setup& setup);
std::unique_ptr<Workload> grey_bilateral(const Setup& setup);
std::unique_ptr<Workload> colour_bilateral(const Setup& setup);

}  // namespace yoke::bench
