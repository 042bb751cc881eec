#include "image/gpu_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"

namespace weft::image {

std::string name_of(GpuTarget target) {
  return fmt::format("sm_{}{}", target.capability, target.is_specific ? "a" : "");
}

GpuTarget parse_gpu_target(std::string_view name) {
  constexpr GpuTarget specific{GpuTarget::newest, true};
  if (name == name_of(specific)) return specific;
  for (const std::uint32_t capability : gpu_capabilities) {
    if (name == name_of(GpuTarget{capability})) return {capability};
  }
  fail(Cause::invalid_value, "there is no GPU target '{}'. Choose one of sm_{}, {}", name,
       fmt::join(gpu_capabilities, ", sm_"), name_of(specific));
}

GpuTarget nearest_gpu_target(GpuTarget wanted) {
  if (wanted.capability < GpuTarget::oldest) {
    fail(Cause::unsupported, "Weft writes no PTX for {}. The oldest architecture that it has is {}",
         name_of(wanted), name_of(GpuTarget{}));
  }
  if (wanted.capability == GpuTarget::newest) return wanted;
  return {*std::prev(std::ranges::upper_bound(gpu_capabilities, wanted.capability))};
}

}  // namespace weft::image
