#include "jobs/dtw/compile.hpp"

template struct yoke::detail::WarpingKernels<yoke::detail::OfNumbers<float>, float>;
