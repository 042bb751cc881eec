// The standard ways to choose a device. Of equal scores the first wins, and that is Weft's default.
#pragma once

#include <sycl/runtime/device.hpp>

namespace sycl {

/// SYCL 1.2.1's base for a program's own selectors.
class device_selector {
 public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {

inline int default_score(const device& candidate) { return candidate.is_gpu() ? 2 : 1; }

template <aspect Kind>
int score_if(const device& candidate) {
  return candidate.has(Kind) ? default_score(candidate) : -1;
}

/// A class, so that SYCL 1.2.1's selectors can be made, derived from and passed as their base.
template <int (*Score)(const device&)>
struct Selector : device_selector {
  int operator()(const device& candidate) const override { return Score(candidate); }
};

/// A literal type, so that the standard's objects need no constructor to run.
template <int (*Score)(const device&)>
struct Scorer {
  int operator()(const device& candidate) const { return Score(candidate); }
};

constexpr bool is_on_every_device(aspect wanted) {
  switch (wanted) {
    case aspect::fp16:
    case aspect::fp64:
    case aspect::atomic64:
    case aspect::image:
    case aspect::online_compiler:
    case aspect::online_linker:
    case aspect::queue_profiling:
    case aspect::usm_device_allocations:
    case aspect::usm_host_allocations:
    case aspect::usm_shared_allocations:
      return true;
    default:
      return wanted >= aspect::ext_oneapi_bindless_images;
  }
}

}  // namespace detail

inline constexpr detail::Scorer<detail::default_score> default_selector_v{};
inline constexpr detail::Scorer<detail::score_if<aspect::cpu>> cpu_selector_v{};
inline constexpr detail::Scorer<detail::score_if<aspect::gpu>> gpu_selector_v{};
inline constexpr detail::Scorer<detail::score_if<aspect::accelerator>> accelerator_selector_v{};

using default_selector = detail::Selector<detail::default_score>;
using cpu_selector = detail::Selector<detail::score_if<aspect::cpu>>;
using gpu_selector = detail::Selector<detail::score_if<aspect::gpu>>;
using accelerator_selector = detail::Selector<detail::score_if<aspect::accelerator>>;

inline auto aspect_selector(const std::vector<aspect>& wanted,
                            const std::vector<aspect>& denied = {}) {
  return [wanted, denied](const device& candidate) {
    for (const aspect each : wanted) {
      if (!candidate.has(each)) return -1;
    }
    for (const aspect each : denied) {
      if (candidate.has(each)) return -1;
    }
    return detail::default_score(candidate);
  };
}

template <class... More, class = std::enable_if_t<(std::is_same_v<More, aspect> && ...)>>
auto aspect_selector(aspect first, More... more) {
  return aspect_selector(std::vector<aspect>{first, more...});
}

template <aspect... Wanted>
auto aspect_selector() {
  return aspect_selector(std::vector<aspect>{Wanted...});
}

template <aspect Aspect>
struct any_device_has
    : std::bool_constant<
          Aspect != aspect::accelerator && Aspect != aspect::custom && Aspect != aspect::emulated &&
          (Aspect <= aspect::ext_oneapi_tangle || detail::is_on_every_device(Aspect))> {};
template <aspect Aspect>
struct all_devices_have : std::bool_constant<detail::is_on_every_device(Aspect)> {};

template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

}  // namespace sycl
