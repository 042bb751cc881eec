add_library(weft_cuda_api OBJECT
  architecture.cpp array.cpp array_copies.cpp batch_calls.cpp boundary.cpp capture.cpp
  capture_calls.cpp capture_sequence.cpp context.cpp contexts.cpp device_calls.cpp
  device_properties.cpp errors.cpp event.cpp event_calls.cpp graph.cpp graph_attributes.cpp
  graph_calls.cpp graph_dot.cpp graph_exec.cpp graph_exec_calls.cpp graph_memory.cpp graph_node.cpp
  graph_node_calls.cpp implicit_order.cpp ipc.cpp kernel_calls.cpp language.cpp launch.cpp
  launch_calls.cpp library_node.cpp managed.cpp memory.cpp module.cpp per_thread.cpp polling.cpp
  pool.cpp pool_calls.cpp refusal.cpp registry.cpp shared_event.cpp stream.cpp stream_calls.cpp
  stream_ordered.cpp texture.cpp transfer.cpp transfer_calls.cpp user_object.cpp virtual_memory.cpp
  driver/code.cpp driver/context_calls.cpp driver/copy_calls.cpp driver/device_calls.cpp
  driver/driver_context.cpp driver/entry.cpp driver/entry_points.cpp driver/graph_calls.cpp
  driver/launch_calls.cpp driver/link_calls.cpp driver/memory_calls.cpp driver/module_calls.cpp
  driver/pointer_calls.cpp driver/staged_launch_calls.cpp driver/stream_calls.cpp
  driver/texture_calls.cpp driver/virtual_memory_calls.cpp)
target_include_directories(weft_cuda_api SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(weft_cuda_api PUBLIC weft_common)
target_precompile_headers(weft_cuda_api PRIVATE
  <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <shared_mutex> <span>
  <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)
set_target_properties(weft_cuda_api PROPERTIES CXX_VISIBILITY_PRESET hidden)

# As weft_add_api_library, for one of CUDA's.
function(weft_add_cuda_library name map)
  weft_add_api_library(${name} ${map} ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include/cuda)
  target_link_libraries(${name} PRIVATE weft_common)
  target_link_options(${name} PRIVATE
    LINKER:-Bsymbolic  # NVIDIA's libraries may be in the same process, and so may the other of these.
    LINKER:-z,nodelete)
endfunction()

weft_add_cuda_library(weft-cuda exports.map)
target_link_libraries(weft-cuda PRIVATE weft_cuda_api weft)

weft_add_cuda_library(weft-cuda-driver driver/public_names.map driver/public_names.cpp)
target_link_libraries(weft-cuda-driver PRIVATE weft-cuda)
set_target_properties(weft-cuda weft-cuda-driver PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)

# libcuda.so.1 has a hidden runtime of its own, so that it can be the driver beneath libweft.so.
# Its folder is on no search path until the user puts it there.
weft_add_cuda_library(weft-driver driver/exports.map driver/missing_calls.cpp driver/standalone.cpp)
target_link_libraries(weft-driver PRIVATE weft_cuda_api weft_runtime)
set_target_properties(weft-driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft/driver)

add_subdirectory(libraries)

# `weft check` names a call from the stack, where a tail call would leave no trace.
set_source_files_properties(
  array.cpp array_copies.cpp driver/copy_calls.cpp driver/memory_calls.cpp transfer_calls.cpp
  PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
