add_library(weft-comm SHARED
  batch.cpp boundary.cpp communicator.cpp connection.cpp events.cpp gather_scatter.cpp handles.cpp
  operations.cpp short_cuts.cpp site.cpp translation.cpp window.cpp)
target_include_directories(weft-comm PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-comm PRIVATE weft_gather_scatter)
target_precompile_headers(weft-comm PRIVATE ${PROJECT_SOURCE_DIR}/src/comm/request.hpp)
target_link_options(weft-comm PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete)  # Its thread outlives a dlclose.
if(NOT WEFT_SANITIZE)  # A sanitizer's own functions come from the executable.
  target_link_options(weft-comm PRIVATE LINKER:-z,defs)
endif()
set_target_properties(weft-comm PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  BUILD_WITH_INSTALL_RPATH ON  # Otherwise CMake adds an empty entry, which is the working directory.
  INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON  # For an MPI or a UCX that is not the system's.
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
