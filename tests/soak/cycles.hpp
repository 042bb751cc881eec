#pragma once

#include <stdexcept>
#include <string>

/// Each cycle creates one of everything that an API has, computes with it, and releases it all.
/// It throws if a call fails or an answer is wrong. `seed` varies sizes and values.
namespace weft::soak {

void cycle_opencl(int seed);
void cycle_cuda_runtime(int seed);
void cycle_cuda_driver(int seed);
void cycle_sycl(int seed);
/// The cache cannot serve this one, so the compiler's process comes and goes too.
void cycle_compiler();

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::runtime_error(std::string("this does not hold: ") + claim);
}

/// From one group to enough for all threads, and for memory with a mapping of its own.
constexpr int group_items = 64;
constexpr int items_for(int seed) { return group_items << (seed % 11); }

}  // namespace weft::soak

#define WEFT_REQUIRE(claim) weft::soak::require(claim, #claim)
#define WEFT_CALL(call) weft::soak::require((call) == 0, #call " succeeds")
