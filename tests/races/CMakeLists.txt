# The schedulers under ThreadSanitizer. It cannot see how oneTBB's library orders its threads, so the engine is
# built again on a pool of plain threads, and nothing has to be suppressed.
set(src ${PROJECT_SOURCE_DIR}/src)
add_executable(yoke_races ${yoke_engine_sources} ${src}/runtime/no_cuda.cpp
  plain_pool.cpp
  tables_test.cpp
  ../runtime/graph_faults_test.cpp
  ../runtime/graph_test.cpp
  ../runtime/share_faults_test.cpp
  ../runtime/share_test.cpp
  ../search/search_faults_test.cpp
  ../support/back_ends.cpp
  ../table/guesses_test.cpp)
target_compile_options(yoke_races PRIVATE -g1 -fsanitize=thread)
target_link_options(yoke_races PRIVATE -fsanitize=thread)
target_link_libraries(yoke_races PRIVATE yoke_core yoke_test_basics)

add_test(NAME races COMMAND yoke_races --gtest_filter=-*/gpu*:*/avx* --gtest_brief=1)
set_tests_properties(races PROPERTIES COST 400 TIMEOUT 900 ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
