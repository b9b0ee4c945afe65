# Tests of what the compilers make of the headers.
set(include_dir ${PROJECT_SOURCE_DIR}/include)

function(expect_mistake number name message)
  add_test(NAME mistake.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${include_dir}
           -DMISTAKE=${number} ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
  set_tests_properties(mistake.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()
expect_mistake(0 none "")
expect_mistake(1 vector_member "error: static.*not in a std::vector")
expect_mistake(2 undeclared_neighbour "error: static.*add yoke::north_west to its Reads")
expect_mistake(3 too_few_parameters "error: static.*one value for each input")
expect_mistake(4 wrong_output_type "error: static.*exactly the type that the projection returns")
expect_mistake(5 prepare_not_const "error: static.*prepare.. must be a const function")
expect_mistake(6 south_not_const "error: static.*south.. must be a const function")
expect_mistake(7 bare_input "error: static.*wrap each input")
expect_mistake(8 cells_with_no_shape "error: static.*needs a shape")
expect_mistake(10 band_with_no_outside "error: static.*needs a const function outside")
expect_mistake(11 path_with_no_origin "error: static.*needs a const function origin")
expect_mistake(12 narrow_with_no_template "error: static.*a template over its number type")
expect_mistake(13 neighbours_with_no_sweep "error: static.*no sweep")
expect_mistake(14 narrow_member "error: static.*must not depend on its number type")
expect_mistake(15 list_of_lists "error: static.*into a yoke::Ragged")
expect_mistake(16 batch_with_no_sink "error: static.*a function to call with each result")
if(YOKE_HAS_CUDA)
  add_test(NAME mistake.host_function_in_a_rule COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -x cu -ptx -o mistakes.ptx
           -I${include_dir} -DMISTAKE=9 ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp)
  set_tests_properties(mistake.host_function_in_a_rule PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*calling a __host__ function")
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME vectorised COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_vectorised.sh ${CMAKE_CXX_COMPILER} ${include_dir})
endif()

if(YOKE_HAS_CUDA AND TARGET CUDA::nvrtc)
  add_executable(nvrtc_test nvrtc_test.cpp)
  target_compile_definitions(nvrtc_test PRIVATE YOKE_INCLUDE_DIR="${include_dir}")
  target_link_libraries(nvrtc_test PRIVATE yoke_core yoke_warnings GTest::gmock_main CUDA::nvrtc)
  add_test(NAME nvrtc COMMAND nvrtc_test)
endif()

if(YOKE_HAS_CUDA)
  add_library(nvtx_listener MODULE nvtx_listener.cpp)
  target_link_libraries(nvtx_listener PRIVATE yoke_warnings CUDA::toolkit)
  add_test(NAME nvtx COMMAND task_graph)
  set_tests_properties(nvtx PROPERTIES ENVIRONMENT NVTX_INJECTION64_PATH=$<TARGET_FILE:nvtx_listener>
                       PASS_REGULAR_EXPRESSION "range graph\n.*range make\n.*range filter\n.*range sum\n")
endif()

add_test(NAME consumer COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/consumer
  --build-generator ${CMAKE_GENERATOR} --build-noclean
  --build-options -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} -DYOKE_CUDA=${YOKE_CUDA}
    -DYOKE_WARNINGS_AS_ERRORS=${YOKE_WARNINGS_AS_ERRORS}
  --test-command consumer)
set_tests_properties(consumer PROPERTIES COST 200 PASS_REGULAR_EXPRESSION "distance 3\ncpu in")
