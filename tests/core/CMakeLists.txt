weft_add_test(core_test
  SOURCES graph_test.cpp placement_test.cpp pool_test.cpp queue_test.cpp recycler_test.cpp
          spreading_test.cpp stream_copy_test.cpp
  LIBRARIES weft)
add_subdirectory(check)
add_subdirectory(check/order)
add_subdirectory(dump)
