# myers.hpp and blosum.hpp are built and checked by tests/table/examples_test.cpp.
foreach(example edit_distance share_work task_graph)
  yoke_recurrence_sources(${example}.cpp)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE yoke::yoke yoke_warnings)
endforeach()
