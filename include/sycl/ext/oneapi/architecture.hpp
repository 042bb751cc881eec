// sycl_ext_oneapi_device_architecture, as far as it concerns kernels.
#pragma once

#include <sycl/detail/intrinsics.hpp>

#define SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE 1

namespace sycl::ext::oneapi::experimental {

/// Each family has a thousand numbers. Those of NVIDIA's end in the compute capability.
// clang-format off
enum class architecture : unsigned {
  unknown = 0, x86_64, intel_cpu_spr, intel_cpu_gnr,

  nvidia_gpu_sm_50 = 1050, nvidia_gpu_sm_52 = 1052, nvidia_gpu_sm_53 = 1053,
  nvidia_gpu_sm_60 = 1060, nvidia_gpu_sm_61 = 1061, nvidia_gpu_sm_62 = 1062,
  nvidia_gpu_sm_70 = 1070, nvidia_gpu_sm_72 = 1072, nvidia_gpu_sm_75 = 1075,
  nvidia_gpu_sm_80 = 1080, nvidia_gpu_sm_86 = 1086, nvidia_gpu_sm_87 = 1087,
  nvidia_gpu_sm_89 = 1089, nvidia_gpu_sm_90 = 1090, nvidia_gpu_sm_90a,

  intel_gpu_bdw = 2000, intel_gpu_skl, intel_gpu_kbl, intel_gpu_cfl, intel_gpu_apl, intel_gpu_glk,
  intel_gpu_whl, intel_gpu_aml, intel_gpu_cml, intel_gpu_icllp, intel_gpu_ehl, intel_gpu_tgllp,
  intel_gpu_rkl, intel_gpu_adl_s, intel_gpu_adl_p, intel_gpu_adl_n, intel_gpu_dg1,
  intel_gpu_acm_g10, intel_gpu_acm_g11, intel_gpu_acm_g12, intel_gpu_pvc, intel_gpu_pvc_vg,
  intel_gpu_mtl_u, intel_gpu_mtl_h, intel_gpu_arl_h, intel_gpu_bmg_g21, intel_gpu_lnl_m,
  intel_gpu_bxt = intel_gpu_apl, intel_gpu_icl = intel_gpu_icllp, intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp, intel_gpu_rpl_s = intel_gpu_adl_s,
  intel_gpu_dg2_g10 = intel_gpu_acm_g10, intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_dg2_g12 = intel_gpu_acm_g12, intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u, intel_gpu_arl_s = intel_gpu_mtl_u,
  intel_gpu_8_0_0 = intel_gpu_bdw, intel_gpu_9_0_9 = intel_gpu_skl, intel_gpu_9_1_9 = intel_gpu_kbl,
  intel_gpu_9_2_9 = intel_gpu_cfl, intel_gpu_9_3_0 = intel_gpu_apl, intel_gpu_9_4_0 = intel_gpu_glk,
  intel_gpu_9_5_0 = intel_gpu_whl, intel_gpu_9_6_0 = intel_gpu_aml, intel_gpu_9_7_0 = intel_gpu_cml,
  intel_gpu_11_0_0 = intel_gpu_icllp, intel_gpu_11_2_0 = intel_gpu_ehl,
  intel_gpu_12_0_0 = intel_gpu_tgllp, intel_gpu_12_1_0 = intel_gpu_rkl,
  intel_gpu_12_2_0 = intel_gpu_adl_s, intel_gpu_12_3_0 = intel_gpu_adl_p,
  intel_gpu_12_4_0 = intel_gpu_adl_n, intel_gpu_12_10_0 = intel_gpu_dg1,
  intel_gpu_12_55_8 = intel_gpu_acm_g10, intel_gpu_12_56_5 = intel_gpu_acm_g11,
  intel_gpu_12_57_0 = intel_gpu_acm_g12, intel_gpu_12_60_7 = intel_gpu_pvc,
  intel_gpu_12_61_7 = intel_gpu_pvc_vg, intel_gpu_12_70_4 = intel_gpu_mtl_u,
  intel_gpu_12_71_4 = intel_gpu_mtl_h, intel_gpu_12_74_4 = intel_gpu_arl_h,
  intel_gpu_20_1_4 = intel_gpu_bmg_g21, intel_gpu_20_4_4 = intel_gpu_lnl_m,

  amd_gpu_gfx700 = 3000, amd_gpu_gfx701, amd_gpu_gfx702, amd_gpu_gfx703, amd_gpu_gfx704,
  amd_gpu_gfx705, amd_gpu_gfx801, amd_gpu_gfx802, amd_gpu_gfx803, amd_gpu_gfx805, amd_gpu_gfx810,
  amd_gpu_gfx900, amd_gpu_gfx902, amd_gpu_gfx904, amd_gpu_gfx906, amd_gpu_gfx908, amd_gpu_gfx909,
  amd_gpu_gfx90a, amd_gpu_gfx90c, amd_gpu_gfx940, amd_gpu_gfx941, amd_gpu_gfx942, amd_gpu_gfx1010,
  amd_gpu_gfx1011, amd_gpu_gfx1012, amd_gpu_gfx1013, amd_gpu_gfx1030, amd_gpu_gfx1031,
  amd_gpu_gfx1032, amd_gpu_gfx1033, amd_gpu_gfx1034, amd_gpu_gfx1035, amd_gpu_gfx1036,
  amd_gpu_gfx1100, amd_gpu_gfx1101, amd_gpu_gfx1102, amd_gpu_gfx1103, amd_gpu_gfx1150,
  amd_gpu_gfx1151, amd_gpu_gfx1200, amd_gpu_gfx1201,
};
// clang-format on

enum class arch_category : unsigned { nvidia_gpu = 1, intel_gpu, amd_gpu };

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

using Architecture = ext::oneapi::experimental::architecture;
using ArchitectureCategory = ext::oneapi::experimental::arch_category;

__WEFT_THIN constexpr unsigned family_of(Architecture architecture) {
  return static_cast<unsigned>(architecture) / 1000;
}

__WEFT_THIN Architecture this_architecture() {
  if (__weft_architecture() != 0) return static_cast<Architecture>(1000 + __weft_architecture());
#ifdef __x86_64__
  return Architecture::x86_64;
#else
  return Architecture::unknown;
#endif
}

__WEFT_THIN bool is_akin_to(Architecture other) {
  return this_architecture() != Architecture::unknown &&
         family_of(this_architecture()) == family_of(other);
}

/// The rest of a chain of tests, which the compiler decides before it optimises.
class ArchitectureChain {
 public:
  template <class Function>
  __WEFT_THIN void otherwise(Function function) const {
    branch(true, function);
  }

  template <Architecture... Wanted, class Function>
  __WEFT_THIN ArchitectureChain else_if_architecture_is(Function function) const {
    return branch((... || (this_architecture() == Wanted)), function);
  }
  template <ArchitectureCategory... Wanted, class Function>
  __WEFT_THIN ArchitectureChain else_if_architecture_is(Function function) const {
    return branch((... || (family_of(this_architecture()) == static_cast<unsigned>(Wanted))),
                  function);
  }
  template <Architecture First, Architecture Last, class Function>
  __WEFT_THIN ArchitectureChain else_if_architecture_is_between(Function function) const {
    static_assert(family_of(First) == family_of(Last), "both ends must be of one family");
    return branch(this_architecture() >= First && this_architecture() <= Last, function);
  }

#define __WEFT_EACH_COMPARISON(DEFINE) DEFINE(lt, <) DEFINE(le, <=) DEFINE(gt, >) DEFINE(ge, >=)
#define __WEFT_MEMBER(name, OP)                                                           \
  template <Architecture Other, class Function>                                           \
  __WEFT_THIN ArchitectureChain else_if_architecture_is_##name(Function function) const { \
    return branch(is_akin_to(Other) && this_architecture() OP Other, function);           \
  }
  __WEFT_EACH_COMPARISON(__WEFT_MEMBER)
#undef __WEFT_MEMBER

  bool is_decided = false;

 private:
  template <class Function>
  __WEFT_THIN ArchitectureChain branch(bool holds, Function& function) const {
    if (holds && !is_decided) function();
    return {holds || is_decided};
  }
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <architecture... Wanted, class Function>
__WEFT_THIN auto if_architecture_is(Function function) {
  return sycl::detail::ArchitectureChain().else_if_architecture_is<Wanted...>(function);
}

template <arch_category... Wanted, class Function>
__WEFT_THIN auto if_architecture_is(Function function) {
  return sycl::detail::ArchitectureChain().else_if_architecture_is<Wanted...>(function);
}

template <architecture First, architecture Last, class Function>
__WEFT_THIN auto if_architecture_is_between(Function function) {
  return sycl::detail::ArchitectureChain().else_if_architecture_is_between<First, Last>(function);
}

#define __WEFT_NON_MEMBER(name, OP)                                                           \
  template <architecture Other, class Function>                                               \
  __WEFT_THIN auto if_architecture_is_##name(Function function) {                             \
    return sycl::detail::ArchitectureChain().else_if_architecture_is_##name<Other>(function); \
  }
__WEFT_EACH_COMPARISON(__WEFT_NON_MEMBER)
#undef __WEFT_NON_MEMBER
#undef __WEFT_EACH_COMPARISON

}  // namespace sycl::ext::oneapi::experimental
