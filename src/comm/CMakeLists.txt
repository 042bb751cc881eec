weft_add_layer(weft_comm
  SOURCES error.cpp segments.cpp
  USES weft)
target_include_directories(weft_comm PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_subdirectory(mpi)
add_subdirectory(ucx)
