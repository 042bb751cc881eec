#include "devices/cpu/warp_words.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

using image::warp_lanes;

namespace portable {

Lanes lanes_with(const std::uint32_t* words, std::uint32_t wanted) {
  Lanes lanes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    lanes |= static_cast<Lanes>(words[lane] == wanted) << lane;
  }
  return lanes;
}

void permute(const std::uint32_t* values, const std::uint32_t* sources, std::uint32_t* results) {
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    results[lane] = values[sources[lane] % warp_lanes];
  }
}

constexpr WarpWords words{lanes_with, permute};

}  // namespace portable

// Compilers make no permutation out of the portable loop, which is ten times slower.
#if defined(__x86_64__)
namespace avx2 {

[[gnu::target("avx2")]] __m256i load(const std::uint32_t* words) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words));
}

[[gnu::target("avx2")]] Lanes lanes_with(const std::uint32_t* words, std::uint32_t wanted) {
  Lanes lanes = 0;
  for (unsigned first = 0; first < warp_lanes; first += 8) {
    const __m256i same =
        _mm256_cmpeq_epi32(load(words + first), _mm256_set1_epi32(static_cast<int>(wanted)));
    lanes |= static_cast<Lanes>(_mm256_movemask_ps(_mm256_castsi256_ps(same))) << first;
  }
  return lanes;
}

/// From sixteen values, by the low four bits of each source.
[[gnu::target("avx2")]] __m256 pick(const std::uint32_t* values, __m256i sources) {
  return _mm256_blendv_ps(_mm256_permutevar8x32_ps(_mm256_castsi256_ps(load(values)), sources),
                          _mm256_permutevar8x32_ps(_mm256_castsi256_ps(load(values + 8)), sources),
                          _mm256_castsi256_ps(_mm256_slli_epi32(sources, 28)));
}

[[gnu::target("avx2")]] void permute(const std::uint32_t* values, const std::uint32_t* sources,
                                     std::uint32_t* results) {
  for (unsigned first = 0; first < warp_lanes; first += 8) {
    const __m256i named = load(sources + first);
    const __m256 chosen = _mm256_blendv_ps(pick(values, named), pick(values + 16, named),
                                           _mm256_castsi256_ps(_mm256_slli_epi32(named, 27)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(results + first), _mm256_castps_si256(chosen));
  }
}

constexpr WarpWords words{lanes_with, permute};

}  // namespace avx2

namespace avx512 {

[[gnu::target("avx512f")]] void permute(const std::uint32_t* values, const std::uint32_t* sources,
                                        std::uint32_t* results) {
  const __m512i low = _mm512_loadu_si512(values);
  const __m512i high = _mm512_loadu_si512(values + 16);
  for (unsigned first = 0; first < warp_lanes; first += 16) {
    _mm512_storeu_si512(results + first,
                        _mm512_permutex2var_epi32(low, _mm512_loadu_si512(sources + first), high));
  }
}

constexpr WarpWords words{avx2::lanes_with, permute};

}  // namespace avx512
#endif

}  // namespace

const WarpWords& WarpWords::for_target([[maybe_unused]] image::CpuTarget target) {
#if defined(__x86_64__)
  if (target == image::CpuTarget::avx512) {
    return avx512::words;
  }
  if (target == image::CpuTarget::avx2) {
    return avx2::words;
  }
#endif
  return portable::words;
}

}  // namespace weft::cpu
