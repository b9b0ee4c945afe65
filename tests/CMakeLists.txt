find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)

# What all test programs need. Most of a test takes far longer to parse and optimise than to run; the kernels
# ask for -O3 themselves.
add_library(yoke_test_basics INTERFACE)
target_include_directories(yoke_test_basics INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(yoke_test_basics INTERFACE fmt::fmt nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_options(yoke_test_basics INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O1>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>) # at -O1, g++ 12 says it of std::optional
target_precompile_headers(yoke_test_basics INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/support/precompiled.hpp>
  $<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>)

add_subdirectory(build)
add_subdirectory(fuzz)
add_subdirectory(io)
if(TARGET yoke::mpi)
  add_subdirectory(mpi)
endif()
add_subdirectory(package)
add_subdirectory(races)
add_subdirectory(stress)

set(recurrences
  jobs/own_operators_test.cpp
  runtime/graph_test.cpp
  runtime/share_test.cpp
  search/search_test.cpp
  table/bands_test.cpp
  table/batches_test.cpp
  table/cells_test.cpp
  table/edges_test.cpp
  table/examples_test.cpp
  table/gallery_test.cpp
  table/large_test.cpp
  table/memory_test.cpp
  table/narrow_test.cpp
  table/paths_test.cpp
  table/range_sets_test.cpp
  table/ranks_test.cpp
  table/rescoring_test.cpp
  table/stencils_test.cpp
  table/strip_sets_test.cpp)
if(YOKE_GPU_TESTS)
  yoke_recurrence_sources(${recurrences})
else()
  yoke_recurrence_sources(table/edges_test.cpp table/narrow_test.cpp) # these instantiate every GPU kernel
endif()
set(others
  cli/arrays_test.cpp
  cli/bench_test.cpp
  cli/bundle_test.cpp
  cli/cli_test.cpp
  cli/dither_test.cpp
  cli/dtw_test.cpp
  cli/filters_test.cpp
  cli/knapsack_test.cpp
  cli/lbm_test.cpp
  cli/nbody_test.cpp
  cli/photons_test.cpp
  cli/raycast_test.cpp
  cli/runtime_options_test.cpp
  cli/sequences_test.cpp
  cli/sor_test.cpp
  cli/sparse_test.cpp
  cli/subset_sum_test.cpp
  cli/tsp_test.cpp
  jobs/align_test.cpp
  jobs/apsp_test.cpp
  jobs/bundle_test.cpp
  jobs/diffusion_test.cpp
  jobs/distance_test.cpp
  jobs/dither_properties_test.cpp
  jobs/dither_test.cpp
  jobs/dtw_test.cpp
  jobs/filters_test.cpp
  jobs/histogram_test.cpp
  jobs/knapsack_test.cpp
  jobs/lbm_test.cpp
  jobs/links_test.cpp
  jobs/local_search_test.cpp
  jobs/nbody_test.cpp
  jobs/path_test.cpp
  jobs/photons_test.cpp
  jobs/ranks_test.cpp
  jobs/raycast_test.cpp
  jobs/scan_test.cpp
  jobs/slabs_test.cpp
  jobs/sor_test.cpp
  jobs/sort_test.cpp
  jobs/spgemm_test.cpp
  jobs/spmv_test.cpp
  jobs/subset_sum_test.cpp
  jobs/tsp_test.cpp
  runtime/control_test.cpp
  runtime/dealer_test.cpp
  runtime/decision_test.cpp
  runtime/graph_faults_test.cpp
  runtime/manners_test.cpp
  runtime/placement_test.cpp
  runtime/profile_test.cpp
  runtime/ranks_test.cpp
  runtime/runtime_test.cpp
  runtime/share_faults_test.cpp
  runtime/trace_test.cpp
  search/search_faults_test.cpp
  support/back_ends.cpp
  table/arguments_test.cpp
  table/choice_test.cpp
  table/corridor_test.cpp
  table/exponential_test.cpp
  table/faults_test.cpp
  table/fronts_test.cpp
  table/guesses_test.cpp
  table/plan_test.cpp
  table/scheduling_test.cpp)
add_executable(yoke_tests ${recurrences} ${others})
set_target_properties(yoke_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(yoke_tests PRIVATE yoke_study yoke_workloads yoke_io_tests yoke_test_basics yoke_warnings rapidcheck)
add_dependencies(yoke_tests yoke)

add_test(NAME example.late_jobs COMMAND late_jobs 9)
set_tests_properties(example.late_jobs PROPERTIES PASS_REGULAR_EXPRESSION "fines 50, the least")
add_test(NAME example.share_work COMMAND share_work 400)
set_tests_properties(example.share_work PROPERTIES PASS_REGULAR_EXPRESSION "area 1\\.5[01]")
add_test(NAME example.task_graph COMMAND task_graph)
set_tests_properties(example.task_graph PROPERTIES PASS_REGULAR_EXPRESSION "energy 2[678][0-9][0-9]\\.")

include(GoogleTest)
gtest_discover_tests(yoke_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 300 DISCOVERY_TIMEOUT 60)
