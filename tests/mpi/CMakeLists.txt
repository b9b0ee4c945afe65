# Real ranks, under Open MPI's mpirun.
find_package(MPI REQUIRED COMPONENTS CXX)
configure_file(mpirun.sh ${PROJECT_BINARY_DIR}/test-mpirun COPYONLY)

add_executable(yoke_mpi_tests command_test.cpp)
set_target_properties(yoke_mpi_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(yoke_mpi_tests PRIVATE yoke_core yoke_test_basics yoke_warnings)
add_dependencies(yoke_mpi_tests yoke yoke-mpi)
include(GoogleTest)
gtest_discover_tests(yoke_mpi_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 300 DISCOVERY_TIMEOUT 60)

add_executable(network_test network_test.cpp)
target_include_directories(network_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(network_test PRIVATE yoke::mpi yoke_warnings MPI::MPI_CXX GTest::gmock)

foreach(ranks 2 3)
  add_test(NAME mpi.network.${ranks} COMMAND ${PROJECT_BINARY_DIR}/test-mpirun -n ${ranks} $<TARGET_FILE:network_test>)
  add_test(NAME mpi.long_table.${ranks}
           COMMAND ${PROJECT_BINARY_DIR}/test-mpirun -n ${ranks} $<TARGET_FILE:long_table> 20000)
  set_tests_properties(mpi.long_table.${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "^length 13051\n.*rank 1, ")
endforeach()
