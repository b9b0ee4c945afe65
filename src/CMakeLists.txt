find_package(fmt REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)

# The runtime and the drivers: all that yoke::solve and yoke::search need.
set(engine_sources
  runtime/accelerator.cpp
  runtime/buffer.cpp
  runtime/channel.cpp
  runtime/context.cpp
  runtime/cores.cpp
  runtime/cpu.cpp
  runtime/decision.cpp
  runtime/graph/estimates.cpp
  runtime/graph/executor.cpp
  runtime/graph/graph.cpp
  runtime/graph/placer.cpp
  runtime/graph/run.cpp
  runtime/graph/store.cpp
  runtime/helped_loops.cpp
  runtime/isa.cpp
  runtime/memory_pool.cpp
  runtime/monitor.cpp
  runtime/paces.cpp
  runtime/profile.cpp
  runtime/profile_format.cpp
  runtime/ranks/collectives.cpp
  runtime/ranks/in_order.cpp
  runtime/ranks/shared_call.cpp
  runtime/report.cpp
  runtime/runtime.cpp
  runtime/share/arrays.cpp
  runtime/share/at_once.cpp
  runtime/share/cpu_crew.cpp
  runtime/share/dealer.cpp
  runtime/share/enlister.cpp
  runtime/share/feeder.cpp
  runtime/share/knee.cpp
  runtime/share/share.cpp
  runtime/test_device.cpp
  runtime/trace.cpp
  runtime/tune.cpp
  runtime/work_checks.cpp
  search/cpu_side.cpp
  search/device_side.cpp
  search/driver.cpp
  search/exchange.cpp
  search/side.cpp
  table/batch/cpu_chunk.cpp
  table/batch/driver.cpp
  table/batch/gpu_chunks.cpp
  table/batch/members.cpp
  table/batch/short_pairs.cpp
  table/call_model.cpp
  table/choice.cpp
  table/cpu_bands.cpp
  table/device_bands.cpp
  table/execute.cpp
  table/fronts/device_fronts.cpp
  table/fronts/division.cpp
  table/fronts/driver.cpp
  table/fronts/search.cpp
  table/model.cpp
  table/operands.cpp
  table/path/corridor.cpp
  table/path/grid.cpp
  table/path/guesses.cpp
  table/path/mark_memory.cpp
  table/path/region.cpp
  table/path/tracer.cpp
  table/plan.cpp
  table/range_shares.cpp
  table/ranges.cpp
  table/ranks/rank_plan.cpp
  table/ranks/exchanges.cpp
  table/ranks/relay.cpp
  table/settle.cpp
  table/solve.cpp
  table/strips.cpp)
list(TRANSFORM engine_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE yoke_engine_sources)
set(yoke_engine_sources ${yoke_engine_sources} PARENT_SCOPE) # tests/races builds them again
add_library(yoke_engine STATIC ${engine_sources}
  runtime/opencl/kernel.cpp runtime/opencl/library.cpp runtime/pool.cpp)
add_library(yoke::engine ALIAS yoke_engine)
target_include_directories(yoke_engine PRIVATE .)
target_link_libraries(yoke_engine PUBLIC yoke_core
  PRIVATE yoke_warnings fmt::fmt nlohmann_json::nlohmann_json TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})
if(YOKE_HAS_CUDA)
  target_sources(yoke_engine PRIVATE runtime/cuda.cpp runtime/nvtx.cpp)
  target_link_libraries(yoke_engine PRIVATE CUDA::cudart_static)
else()
  target_sources(yoke_engine PRIVATE runtime/no_cuda.cpp)
endif()

# The ranks of an MPI job, where there is an MPI. Nothing else links it.
if(YOKE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
if(YOKE_MPI AND MPI_CXX_FOUND)
  add_library(yoke_mpi STATIC runtime/mpi/mpi.cpp runtime/mpi/network.cpp)
  add_library(yoke::mpi ALIAS yoke_mpi)
  target_include_directories(yoke_mpi PRIVATE .)
  target_link_libraries(yoke_mpi PUBLIC yoke_engine PRIVATE yoke_warnings MPI::MPI_CXX)
endif()

# The ready jobs.
set(recurrences
  jobs/align/global_equality.cpp
  jobs/align/global_table.cpp
  jobs/align/local_equality.cpp
  jobs/align/local_table.cpp
  jobs/align/row_scan.cpp
  jobs/align/traced.cpp
  jobs/distance/bytes.cpp
  jobs/distance/few_letters.cpp
  jobs/distance/tokens.cpp
  jobs/dither/colour.cpp
  jobs/dither/few_colours.cpp
  jobs/dither/floyd_steinberg.cpp
  jobs/dither/grey.cpp
  jobs/dtw/doubles.cpp
  jobs/dtw/floats.cpp
  jobs/dtw/points.cpp
  jobs/knapsack/tree.cpp
  jobs/path/narrow_costs.cpp
  jobs/path/wide_costs.cpp
  jobs/sor/recurrence.cpp
  jobs/tsp/tours.cpp)
yoke_recurrence_sources(${recurrences})
add_library(yoke_jobs STATIC ${recurrences}
  jobs/align/align.cpp
  jobs/align/cost.cpp
  jobs/align/matrices.cpp
  jobs/align/scheme.cpp
  jobs/apsp/apsp.cpp
  jobs/apsp/cpu.cpp
  jobs/apsp/rounds.cpp
  jobs/apsp/route.cpp
  jobs/apsp/weights.cpp
  jobs/arrays/choice.cpp
  jobs/arrays/operands.cpp
  jobs/arrays/steps.cpp
  jobs/bundle/arrangement.cpp
  jobs/bundle/bundle.cpp
  jobs/bundle/cameras.cpp
  jobs/bundle/checks.cpp
  jobs/bundle/cholesky.cpp
  jobs/bundle/cpu.cpp
  jobs/bundle/lanes.cpp
  jobs/bundle/random_problem.cpp
  jobs/bundle/reduced.cpp
  jobs/bundle/sides.cpp
  jobs/bundle/stepper.cpp
  jobs/components/components.cpp
  jobs/components/cpu.cpp
  jobs/components/gpu_forest.cpp
  jobs/distance/distance.cpp
  jobs/distance/edits.cpp
  jobs/distance/short_pair.cpp
  jobs/distance/word_lists.cpp
  jobs/dither/dither.cpp
  jobs/dtw/dtw.cpp
  jobs/filters/bands.cpp
  jobs/filters/bilateral.cpp
  jobs/filters/bilateral_cpu.cpp
  jobs/filters/convolve.cpp
  jobs/filters/convolve_cpu.cpp
  jobs/filters/patch.cpp
  jobs/histogram/histogram.cpp
  jobs/histogram/tally.cpp
  jobs/knapsack/count_bound.cpp
  jobs/knapsack/cpu.cpp
  jobs/knapsack/first_set.cpp
  jobs/knapsack/knapsack.cpp
  jobs/knapsack/problem.cpp
  jobs/knapsack/sides.cpp
  jobs/knapsack/sweep.cpp
  jobs/knapsack/table.cpp
  jobs/lbm/cpu.cpp
  jobs/lbm/flow.cpp
  jobs/lbm/lbm.cpp
  jobs/nbody/cpu.cpp
  jobs/nbody/nbody.cpp
  jobs/nbody/passes.cpp
  jobs/nbody/plummer.cpp
  jobs/nbody/sides.cpp
  jobs/nbody/system.cpp
  jobs/nbody/units.cpp
  jobs/pairs/lists.cpp
  jobs/pairs/passes.cpp
  jobs/pairs/slabs.cpp
  jobs/photons/cpu.cpp
  jobs/photons/model.cpp
  jobs/photons/photons.cpp
  jobs/photons/tallies.cpp
  jobs/rank/cpu.cpp
  jobs/rank/rank.cpp
  jobs/rank/together.cpp
  jobs/raycast/cpu.cpp
  jobs/raycast/cpu_walk.cpp
  jobs/raycast/driver.cpp
  jobs/raycast/prepare.cpp
  jobs/raycast/raycast.cpp
  jobs/raycast/shot.cpp
  jobs/raycast/topology.cpp
  jobs/scan/cpu.cpp
  jobs/scan/one_pass.cpp
  jobs/scan/scan.cpp
  jobs/slabs/model.cpp
  jobs/slabs/neighbours.cpp
  jobs/slabs/side.cpp
  jobs/slabs/slabs.cpp
  jobs/slabs/stepper.cpp
  jobs/sor/as_table.cpp
  jobs/sor/convergence.cpp
  jobs/sor/cpu.cpp
  jobs/sor/on_slabs.cpp
  jobs/sor/sor.cpp
  jobs/sort/cpu.cpp
  jobs/sort/partition.cpp
  jobs/sort/sort.cpp
  jobs/sort/splitters.cpp
  jobs/sparse/operands.cpp
  jobs/spgemm/cpu.cpp
  jobs/spgemm/spgemm.cpp
  jobs/spgemm/weights.cpp
  jobs/spmv/cpu.cpp
  jobs/spmv/slices.cpp
  jobs/spmv/spmv.cpp
  jobs/subset_sum/count.cpp
  jobs/subset_sum/cpu.cpp
  jobs/subset_sum/enumerate.cpp
  jobs/subset_sum/list.cpp
  jobs/subset_sum/subset_sum.cpp
  jobs/subset_sum/visitors.cpp
  jobs/tsp/assignment.cpp
  jobs/tsp/crossover.cpp
  jobs/tsp/local_search.cpp
  jobs/tsp/neighbours.cpp
  jobs/tsp/proof.cpp
  jobs/tsp/root.cpp
  jobs/tsp/rounding.cpp
  jobs/tsp/tsp.cpp
  jobs/tsp/twins.cpp)
if(YOKE_HAS_CUDA)
  target_sources(yoke_jobs PRIVATE
    jobs/apsp/cuda.cu jobs/bundle/cuda.cu jobs/components/cuda.cu jobs/filters/bilateral.cu
    jobs/filters/convolve.cu jobs/histogram/cuda.cu jobs/knapsack/cuda.cu jobs/lbm/cuda.cu jobs/nbody/cuda.cu
    jobs/photons/cuda.cu jobs/rank/cuda.cu jobs/raycast/cuda.cu jobs/scan/cuda.cu jobs/sor/cuda.cu
    jobs/sort/cuda.cu jobs/sort/partition.cu jobs/spgemm/cuda.cu jobs/spgemm/weights.cu jobs/spmv/cuda.cu
    jobs/subset_sum/cuda.cu)
else()
  target_sources(yoke_jobs PRIVATE jobs/no_cuda.cpp)
endif()
# Their rules take vectors by value, and are always inlined.
set_source_files_properties(jobs/lbm/cpu.cpp jobs/scan/cpu.cpp jobs/sor/cpu.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-psabi)
# Square roots vectorise only if they need not set errno.
set_source_files_properties(jobs/bundle/lanes.cpp jobs/nbody/cpu.cpp jobs/photons/cpu.cpp
  PROPERTIES COMPILE_OPTIONS -fno-math-errno)
add_library(yoke::yoke ALIAS yoke_jobs)
target_include_directories(yoke_jobs PRIVATE .)
target_link_libraries(yoke_jobs PUBLIC yoke_engine PRIVATE yoke_warnings fmt::fmt hwy::hwy_contrib)
