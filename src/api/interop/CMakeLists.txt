weft_add_api_library(weft-interop exports.map interop.cpp)
target_include_directories(weft-interop PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-interop PRIVATE weft)
target_link_options(weft-interop PRIVATE LINKER:-z,nodelete)  # Buffers keep its functions.
set_target_properties(weft-interop PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN)
# It loads these when it needs them, and links none.
add_dependencies(weft-interop weft-cuda weft-opencl weft-sycl)
