// What kernels rest on. The compiler's ir/intrinsics.hpp says what each does. An axis counts from
// the one that varies fastest, which is SYCL's last dimension.
//
// The host sees them too, since it compiles the same functions, but must never reach one.
#pragma once

#include <sycl/detail/abi.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define __WEFT_INTRINSIC(...) extern "C" __VA_ARGS__ noexcept;
#else
#define __WEFT_INTRINSIC(...) \
  inline __VA_ARGS__ noexcept { weft_sycl_only_in_kernels(); }
#endif
#define __WEFT_QUERY(...) __WEFT_INTRINSIC(__attribute__((const)) __VA_ARGS__)

__WEFT_QUERY(std::size_t __weft_global_id(int /*axis*/))
__WEFT_QUERY(std::size_t __weft_local_id(int /*axis*/))
__WEFT_QUERY(std::size_t __weft_group_id(int /*axis*/))
__WEFT_QUERY(std::size_t __weft_global_offset(int /*axis*/))
__WEFT_QUERY(std::size_t __weft_local_size(int /*axis*/))
__WEFT_QUERY(std::size_t __weft_group_count(int /*axis*/))

/// The compute capability that the code is being made for, as 90 for 9.0, or 0 for a CPU. It
/// becomes a constant before anything is optimised.
__WEFT_QUERY(unsigned __weft_architecture())

__WEFT_INTRINSIC(void __weft_barrier())
__WEFT_INTRINSIC(int __weft_barrier_count(int /*vote*/))
__WEFT_INTRINSIC(void __weft_warp_barrier(unsigned /*mask*/))
__WEFT_INTRINSIC(unsigned __weft_warp_shuffle(unsigned /*mask*/, unsigned /*value*/,
                                              unsigned /*lane*/))
__WEFT_INTRINSIC(unsigned __weft_warp_ballot(unsigned /*mask*/, int /*vote*/))
__WEFT_INTRINSIC(unsigned __weft_warp_match(unsigned /*mask*/, unsigned /*value*/))
__WEFT_INTRINSIC(unsigned __weft_warp_active())

using __weft_texel = unsigned __attribute__((vector_size(16)));

__WEFT_INTRINSIC(__weft_texel __weft_texture_sample(std::uint64_t /*texture*/, unsigned /*form*/,
                                                    unsigned /*sampler*/, float /*x*/, float /*y*/,
                                                    float /*z*/, int /*layer*/))
__WEFT_INTRINSIC(__weft_texel __weft_texture_fetch(std::uint64_t /*texture*/, unsigned /*form*/,
                                                   unsigned /*sampler*/, int /*x*/, int /*y*/,
                                                   int /*z*/, int /*layer*/))
__WEFT_INTRINSIC(__weft_texel __weft_texture_gather(std::uint64_t /*texture*/, unsigned /*form*/,
                                                    float /*x*/, float /*y*/, int /*channel*/))
__WEFT_INTRINSIC(void __weft_texture_store(std::uint64_t /*texture*/, unsigned /*form*/, int /*x*/,
                                           int /*y*/, int /*plane*/, __weft_texel))
__WEFT_INTRINSIC(void __weft_surface_store(std::uint64_t /*texture*/, unsigned /*form*/,
                                           unsigned /*boundary*/, unsigned /*bytes*/, int /*x*/,
                                           int /*y*/, int /*plane*/, __weft_texel))

/// Overwrites `value` if the launch has a value for the specialisation constant `key`.
__WEFT_INTRINSIC(void __weft_specialise(const char* /*key*/, void* /*value*/,
                                        std::size_t /*bytes*/))

#ifdef __SYCL_DEVICE_ONLY__
/// Where the memory of a launch's local accessors starts.
extern "C" __WEFT_LOCAL __attribute__((aligned(128))) unsigned char __weft_local_memory[];
#endif

#undef __WEFT_QUERY
#undef __WEFT_INTRINSIC
