add_library(weft-gslib SHARED c_calls.cpp fortran_calls.cpp handle.cpp module_calls.cpp)
target_include_directories(weft-gslib PUBLIC ${PROJECT_SOURCE_DIR}/include/gslib)
target_link_libraries(weft-gslib PRIVATE weft_common weft-comm weft_mpi)
target_link_options(weft-gslib PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(weft-gslib PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  BUILD_WITH_INSTALL_RPATH ON  # As for weft-comm.
  INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# With these, pkg-config finds it in the build tree too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/gslib ${PROJECT_BINARY_DIR}/include/weft-gslib
     SYMBOLIC)
configure_file(${PROJECT_SOURCE_DIR}/cmake/weft-gslib.pc.in
               ${PROJECT_BINARY_DIR}/lib/pkgconfig/weft-gslib.pc @ONLY)
