find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)

weft_add_api_library(weft-opencl exports.map
  absent.cpp boundary.cpp command_buffer.cpp command_buffer_calls.cpp context.cpp device_info.cpp
  dispatch.cpp enqueue_image.cpp enqueue_kernel.cpp enqueue_memory.cpp enqueue_rectangle.cpp
  event.cpp extensions.cpp image.cpp image_format.cpp kernel.cpp kernel_info.cpp language.cpp
  memory.cpp platform.cpp pointers.cpp program.cpp program_build.cpp queue.cpp sampler.cpp
  sub_device.cpp submission.cpp svm.cpp usm.cpp)
target_include_directories(weft-opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(weft-opencl PRIVATE weft)
target_precompile_headers(weft-opencl PRIVATE
  cl.hpp <algorithm> <atomic> <chrono> <functional> <memory> <mutex> <optional> <span> <string>
  <thread> <variant> <vector> <fmt/core.h>)
target_link_options(weft-opencl PRIVATE
  LINKER:-Bsymbolic  # The loader defines the same names, and would call straight back here.
  LINKER:-z,nodelete)
set_target_properties(weft-opencl PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  # In a dlopen, glibc reads 16 bytes after the $, which valgrind reports if the path is shorter.
  INSTALL_RPATH $ORIGIN//////////)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/weft.icd
     CONTENT "$<TARGET_FILE:weft-opencl>\n")

# `weft check` names a refused call from the stack, where a tail call would leave no trace.
set_source_files_properties(
  enqueue_image.cpp enqueue_kernel.cpp enqueue_memory.cpp enqueue_rectangle.cpp kernel.cpp
  PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
