add_library(weft-interop SHARED interop.cpp)
target_include_directories(weft-interop PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-interop PRIVATE weft)
target_link_options(weft-interop PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete)  # Buffers keep its functions.
if(NOT WEFT_SANITIZE)  # A sanitizer's own functions come from the executable.
  target_link_options(weft-interop PRIVATE LINKER:-z,defs)
endif()
set_target_properties(weft-interop PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  BUILD_WITH_INSTALL_RPATH ON  # Otherwise CMake adds an empty entry, which is the working directory.
  INSTALL_RPATH $ORIGIN
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It loads these when it needs them, and links none.
add_dependencies(weft-interop weft-cuda weft-opencl weft-sycl)
