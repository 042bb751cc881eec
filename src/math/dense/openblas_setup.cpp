// The linker sends some calls that Weft's copy of OpenBLAS makes through here.

#include <semaphore.h>

#include <string_view>

#include "math/dense/sharing.hpp"

extern "C" const char* __real_getenv(const char* name);
extern "C" void* __real_blas_memory_alloc(int position);
extern "C" void __real_blas_memory_free(void* buffer);

namespace {

/// OpenBLAS goes by the features of most processors that it does not know. But 0.3.21 takes Intel's
/// from Raptor Lake and Emerald Rapids on for a Pentium 4. Null leaves the choice to it.
const char* kernels_for_this_processor() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_is("intel") && __builtin_cpu_supports("avx2")) {
    return __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell";
  }
#endif
  return nullptr;
}

sem_t* free_buffers() {
  static sem_t count;
  [[maybe_unused]] static const int is_ready =
      sem_init(&count, 0, weft::math::dense::most_calls_at_once);
  return &count;
}

}  // namespace

/// It reads its settings as it is loaded, before anything could be set through its API.
extern "C" const char* __wrap_getenv(const char* name) {
  using std::operator""sv;
  if (name == "OPENBLAS_NUM_THREADS"sv) {
    return "1";  // Its work is shared out by Weft's pool.
  }
  const char* const value = __real_getenv(name);
  return value == nullptr && name == "OPENBLAS_CORETYPE"sv ? kernels_for_this_processor() : value;
}

/// A call waits for a buffer, where OpenBLAS would print a warning and grow its table.
extern "C" void* __wrap_blas_memory_alloc(int position) {
  while (sem_wait(free_buffers()) != 0) {  // A signal has interrupted it.
  }
  return __real_blas_memory_alloc(position);
}

extern "C" void __wrap_blas_memory_free(void* buffer) {
  __real_blas_memory_free(buffer);
  sem_post(free_buffers());
}
