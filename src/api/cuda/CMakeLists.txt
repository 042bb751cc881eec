add_library(weft-cuda SHARED
  architecture.cpp batch_calls.cpp boundary.cpp capture.cpp capture_calls.cpp capture_sequence.cpp
  context.cpp device_calls.cpp device_properties.cpp errors.cpp event.cpp event_calls.cpp graph.cpp
  graph_attributes.cpp graph_calls.cpp graph_dot.cpp graph_exec.cpp graph_memory.cpp graph_node.cpp
  graph_node_calls.cpp implicit_order.cpp ipc.cpp kernel_calls.cpp language.cpp launch.cpp
  library_node.cpp managed.cpp memory.cpp module.cpp per_thread.cpp pool.cpp pool_calls.cpp
  registry.cpp shared_event.cpp stream.cpp stream_calls.cpp transfer.cpp transfer_calls.cpp
  user_object.cpp)
target_include_directories(weft-cuda SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(weft-cuda PRIVATE weft)
target_precompile_headers(weft-cuda PRIVATE
  <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <shared_mutex> <span>
  <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)
target_link_options(weft-cuda PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-Bsymbolic  # NVIDIA's runtime may be in the same process.
  LINKER:-z,nodelete)
if(NOT WEFT_SANITIZE)  # A sanitizer's own functions come from the executable.
  target_link_options(weft-cuda PRIVATE LINKER:-z,defs)
endif()
set_target_properties(weft-cuda PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  BUILD_WITH_INSTALL_RPATH ON  # Otherwise CMake adds an empty entry, which is the working directory.
  INSTALL_RPATH $ORIGIN
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
