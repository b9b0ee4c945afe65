find_package(fmt REQUIRED)

# What `yoke bench` and the peers time.
set(recurrences workloads/affine.cpp workloads/affine_parts.cpp
  workloads/checkerboard.cpp workloads/dtw.cpp workloads/orbits.cpp)
yoke_recurrence_sources(${recurrences})
add_library(yoke_workloads STATIC ${recurrences}
  workloads/contest.cpp workloads/dithering.cpp workloads/levenshtein.cpp)
target_include_directories(yoke_workloads PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(yoke_workloads PUBLIC yoke::yoke PRIVATE yoke_warnings)

# Peers, where they are installed. The product never links them.
find_library(YOKE_PARASAIL_LIBRARY parasail)
if(YOKE_PARASAIL_LIBRARY)
  add_executable(bench_parasail parasail.cpp)
  target_link_libraries(bench_parasail PRIVATE yoke_workloads yoke_warnings fmt::fmt ${YOKE_PARASAIL_LIBRARY})
endif()
if(YOKE_HAS_CUDA)
  add_executable(bench_gpu_copy gpu_copy.cpp)
  target_link_libraries(bench_gpu_copy PRIVATE yoke_workloads yoke_warnings fmt::fmt CUDA::cudart_static)
endif()
