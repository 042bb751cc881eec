weft_add_api_library(weft-comm exports.map
  batch.cpp boundary.cpp communicator.cpp connection.cpp events.cpp gather_scatter.cpp handles.cpp
  operations.cpp short_cuts.cpp site.cpp translation.cpp window.cpp)
target_include_directories(weft-comm PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-comm PRIVATE weft_gather_scatter)
target_precompile_headers(weft-comm PRIVATE ${PROJECT_SOURCE_DIR}/src/comm/request.hpp)
target_link_options(weft-comm PRIVATE LINKER:-z,nodelete)  # Its thread outlives a dlclose.
set_target_properties(weft-comm PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON)  # For an MPI or a UCX that is not the system's.
