#include "image/cpu_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/prctl.h>
#endif

namespace weft::image {
namespace {

constexpr auto names =
    std::to_array<std::string_view>({"sse2", "sse4", "avx2", "avx512", "neon", "sve256", "sve512"});

#ifdef __x86_64__
/// Whether CPUID's `leaf` has all of `bits` in ECX. It covers the features that not every compiler
/// knows by name.
bool has_features(unsigned leaf, unsigned bits) {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid(leaf, &unused, &unused, &features, &unused) != 0 && (features & bits) == bits;
}

CpuTarget detect() {
  constexpr unsigned extended_leaf = 0x80000001;
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt") ||
      !has_features(1, bit_SSSE3 | bit_SSE4_1 | bit_CMPXCHG16B)) {
    return CpuTarget::sse2;
  }
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
      !has_features(1, bit_F16C | bit_MOVBE) || !has_features(extended_leaf, bit_LZCNT)) {
    return CpuTarget::sse4;
  }
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512cd") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512vl")) {
    return CpuTarget::avx2;
  }
  return CpuTarget::avx512;
}
#elif defined(__aarch64__)
CpuTarget detect() {
  const int state = prctl(PR_SVE_GET_VL);  // It fails where there is no SVE.
  const unsigned bytes = state < 0 ? 0 : state & PR_SVE_VL_LEN_MASK;
  for (const CpuTarget target : {CpuTarget::sve512, CpuTarget::sve256}) {
    if (bytes >= vector_bytes(target)) {
      return target;
    }
  }
  return CpuTarget::neon;
}
#else
#error "Weft runs on x86-64 and AArch64"
#endif

}  // namespace

CpuTarget host_cpu_target() {
  static const CpuTarget target = detect();
  return target;
}

bool host_can_run(CpuTarget target) {
  const CpuTarget host = host_cpu_target();
  return is_arm(target) == is_arm(host) && target <= host;
}

std::string_view name_of(CpuTarget target) { return names.at(static_cast<std::size_t>(target)); }

CpuTarget parse_cpu_target(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail(Cause::invalid_value, "there is no target '{}'. Choose one of {}", name,
         fmt::join(names, ", "));
  }
  return static_cast<CpuTarget>(found - names.begin());
}

}  // namespace weft::image
