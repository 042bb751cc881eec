// The linker sends some calls that Weft's copy of OpenBLAS makes through here.

#include <pthread.h>
#include <sys/mman.h>

#include <new>
#include <string_view>

extern "C" const char* __real_getenv(const char* name);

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

/// OpenBLAS's BUFFER_SIZE is no more on any processor. Only the pages that it touches are backed.
constexpr std::size_t buffer_bytes = std::size_t{257} << 20;

void unmap(void* buffer) { munmap(buffer, buffer_bytes); }

/// For each thread's idle buffer. Unlike a thread_local object, it outlasts static destructors.
pthread_key_t idle_buffer() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, unmap) != 0) {
      throw std::bad_alloc();
    }
    return made;
  }();
  return key;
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

/// Each call packs its matrices into a buffer. OpenBLAS's own come from one table of 128 behind a
/// lock, which small products queue for and a large machine overflows.
extern "C" void* __wrap_blas_memory_alloc(int /*position*/) {
  if (void* const buffer = pthread_getspecific(idle_buffer())) {
    pthread_setspecific(idle_buffer(), nullptr);
    return buffer;
  }
  void* const buffer = mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (buffer == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return buffer;
}

extern "C" void __wrap_blas_memory_free(void* buffer) {
  if (pthread_getspecific(idle_buffer()) != nullptr ||
      pthread_setspecific(idle_buffer(), buffer) != 0) {
    unmap(buffer);
  }
}
