// All of yoke but its file formats, which are in yoke/io.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/jobs/align.hpp"
#include "yoke/jobs/alignment_cost.hpp"
#include "yoke/jobs/distance.hpp"
#include "yoke/jobs/dither.hpp"
#include "yoke/jobs/dtw.hpp"
#include "yoke/jobs/path.hpp"
#include "yoke/runtime/buffer.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/graph.hpp"
#include "yoke/runtime/share.hpp"
#include "yoke/runtime/tune.hpp"
#include "yoke/table/solve.hpp"
#include "yoke/table/solve_batch.hpp"
#include "yoke/table/tune_fronts.hpp"
