#pragma once

#include <cstdint>
#include <string_view>

namespace weft::image {

/// A set of instructions to compile for. The x86 ones are the psABI levels x86-64 to x86-64-v4.
/// Code for SVE needs registers of at least so many bits. Each target can run those before it in
/// its family.
enum class CpuTarget : std::uint8_t { sse2, sse4, avx2, avx512, neon, sve256, sve512 };

constexpr bool is_arm(CpuTarget target) { return target >= CpuTarget::neon; }

/// The best target that this CPU and its operating system support, judged by feature flags.
CpuTarget host_cpu_target();
bool host_can_run(CpuTarget target);

std::string_view name_of(CpuTarget target);
/// Fails with the list of legal names.
CpuTarget parse_cpu_target(std::string_view name);

constexpr unsigned vector_bytes(CpuTarget target) {
  switch (target) {
    case CpuTarget::avx512:
    case CpuTarget::sve512:
      return 64;
    case CpuTarget::avx2:
    case CpuTarget::sve256:
      return 32;
    default:
      return 16;
  }
}

}  // namespace weft::image
