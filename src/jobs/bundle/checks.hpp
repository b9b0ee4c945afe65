// What a problem and its options must satisfy. All throw Error.
#pragma once

#include "jobs/bundle/sight.hpp"
#include "yoke/jobs/bundle.hpp"

namespace yoke::detail::bundling {

void check_options(const BundleOptions& options);
/// It reads no array.
void check_shapes(const BundleView<const double>& problem);
/// Of a problem on the host. Returns its cost.
double check_values(const BundleView<const double>& problem, Model model, const Parallel& parallel);

}  // namespace yoke::detail::bundling
