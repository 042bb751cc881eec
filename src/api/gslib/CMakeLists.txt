weft_add_api_library(weft-gslib exports.map
  c_calls.cpp fortran_calls.cpp handle.cpp module_calls.cpp)
target_include_directories(weft-gslib PUBLIC ${PROJECT_SOURCE_DIR}/include/gslib)
target_link_libraries(weft-gslib PRIVATE weft_common weft-comm weft_mpi)
set_target_properties(weft-gslib PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON)  # As for weft-comm.

# With these, pkg-config finds it in the build tree too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/gslib ${PROJECT_BINARY_DIR}/include/weft-gslib
     SYMBOLIC)
configure_file(${PROJECT_SOURCE_DIR}/cmake/weft-gslib.pc.in
               ${PROJECT_BINARY_DIR}/lib/pkgconfig/weft-gslib.pc @ONLY)
