# The headers here are built and checked by examples_test.cpp and gallery_test.cpp in tests/table.
foreach(example edit_distance share_work task_graph)
  yoke_recurrence_sources(${example}.cpp)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE yoke::yoke yoke_warnings)
endforeach()
