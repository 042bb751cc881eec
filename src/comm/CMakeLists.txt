weft_add_layer(weft_comm
  SOURCES channel.cpp error.cpp operation.cpp request.cpp segments.cpp tracing.cpp
          delivery/body.cpp delivery/courier.cpp delivery/fragments.cpp delivery/liveness.cpp
          delivery/staging.cpp
          messages/byte_streams.cpp messages/collectives.cpp messages/handlers.cpp
          messages/matcher.cpp messages/reduction.cpp
          shm/doorbell.cpp shm/mapped_target.cpp shm/neighbours.cpp shm/pigeonholes.cpp
          waiting/alarm.cpp waiting/progress.cpp waiting/sources.cpp
          windows/notices.cpp windows/window.cpp windows/window_memory.cpp windows/window_post.cpp
          windows/window_target.cpp
  USES weft)
target_include_directories(weft_comm PUBLIC ${PROJECT_SOURCE_DIR}/include)
# A sanitizer's checks keep those loops scalar, which is no fault.
target_compile_options(weft_comm PRIVATE -fopenmp-simd $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
target_precompile_headers(weft_comm PRIVATE
  <algorithm> <atomic> <chrono> <functional> <list> <map> <memory> <mutex> <optional> <span>
  <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)
set_target_properties(weft_comm PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_subdirectory(mpi)
add_subdirectory(ucx)
