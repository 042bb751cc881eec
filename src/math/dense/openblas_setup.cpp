// Weft's copy of OpenBLAS reads its settings from the environment as it is loaded, before anything
// could be set through its API. So the linker sends its calls of getenv here.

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

}  // namespace

extern "C" const char* __wrap_getenv(const char* name) {
  using std::operator""sv;
  if (name == "OPENBLAS_NUM_THREADS"sv) {
    return "1";  // Its work is shared out by Weft's pool.
  }
  const char* const value = __real_getenv(name);
  return value == nullptr && name == "OPENBLAS_CORETYPE"sv ? kernels_for_this_processor() : value;
}
