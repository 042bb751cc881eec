# The host's accessors sample with the kernels' code, which only Clang can compile.
find_program(WEFT_SAMPLING_COMPILER clang++-22 REQUIRED)
set(sampling ${PROJECT_SOURCE_DIR}/src/compiler/builtins/textures/cpu.cu)
add_custom_command(OUTPUT sampling.o
  COMMAND ${WEFT_SAMPLING_COMPILER} -x c++ -std=c++20 -O2 -fPIC -fvisibility=hidden -Wall -Wextra -Werror
          -fno-strict-aliasing -fmax-type-align=1 -D__weft_trap=abort
          -D__weft_assert_failed=__assert_fail -I${PROJECT_SOURCE_DIR}/src
          -MD -MF sampling.d -c ${sampling} -o sampling.o
  DEPENDS ${sampling} DEPFILE sampling.d VERBATIM)

weft_add_api_library(weft-sycl exports.map
  accessor.cpp bindless.cpp boundary.cpp buffer.cpp bundle.cpp constants.cpp context.cpp
  device_info.cpp event.cpp group.cpp host_work.cpp image.cpp kernel_id.cpp kernel_object.cpp
  language.cpp late_errors.cpp launch.cpp native.cpp platform.cpp queue.cpp sampling.o scratch.cpp
  storage.cpp stream.cpp transfer.cpp units.cpp usm.cpp
  graph/content.cpp graph/draft.cpp graph/executable.cpp graph/graph.cpp graph/recording.cpp)
target_include_directories(weft-sycl PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft-sycl PRIVATE weft)
target_precompile_headers(weft-sycl PRIVATE
  <algorithm> <atomic> <chrono> <functional> <map> <memory> <mutex> <optional> <shared_mutex> <span>
  <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)
target_link_options(weft-sycl PRIVATE LINKER:-z,nodelete)
set_target_properties(weft-sycl PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN)
# GCC would hide the entry points too. The map hides all the rest in any case.
target_compile_options(weft-sycl PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fvisibility=hidden>)
