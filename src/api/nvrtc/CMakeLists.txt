weft_add_api_library(weft-nvrtc exports.map calls.cpp program.cpp)
target_include_directories(weft-nvrtc SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(weft-nvrtc PRIVATE weft)
set_target_properties(weft-nvrtc PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN)
