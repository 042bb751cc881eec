#include <cuComplex.h>
#include <math_constants.h>

#include <cstring>
#include <numbers>

#include "cuda_language/kernels.cuh"

// Programs bring their own forms of these, which take the place of Weft's.
int max(int, int) { return -1; }
__device__ double atomicAdd(double*, double) { return -1; }
template <class T>
__device__ T __ldg(const T* from) {
  return *from;
}

namespace weft::test {
namespace {

static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short4) == 8 &&
              alignof(float2) == 8);
static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(int4) == 16 &&
              alignof(double2) == 16);
static_assert(alignof(double4) == 16 && alignof(long4_16a) == 16 && alignof(ulonglong4_32a) == 32);
static_assert(CUDART_PI == std::numbers::pi && CUDART_L2E_F == std::numbers::log2e_v<float>);

TEST(Language, AProgramsOwnDefinitionsWin) {
  EXPECT_EQ(max(1, 2), -1);
  check(1, 1, [](unsigned rank) {
    using namespace std;
    double sum = 0;
    const unsigned constant = rank + 4;
    REQUIRE(atomicAdd(&sum, 1) == -1 && __ldg(&constant) == 4 && __ldg(&sum) == 0);
    REQUIRE(max(rank, 2U) == 2 && min(rank + 3, 2) == 2 && min(1.5f, 1.0 + rank) == 1);
  });
}

__device__ unsigned coordinate(const uint3& position, unsigned axis) { return (&position.x)[axis]; }

TEST(Language, BuiltInVariablesAreOrdinaryObjects) {
  check(2, dim3(2, 3, 4), [](unsigned rank) {
    static_assert(std::is_same_v<decltype(threadIdx), const uint3> &&
                  std::is_same_v<decltype(gridDim), const dim3>);
    const dim3 copy(threadIdx);
    const unsigned expected[] = {rank % 2, rank / 2 % 3, rank / 6 % 4};
    REQUIRE(coordinate(threadIdx, rank % 3) == expected[rank % 3] && copy.z == expected[2]);
    REQUIRE(gridDim.x == 2 && gridDim.z == 1 && blockIdx.y == 0 && warpSize == 32);
  });
}

TEST(Language, LongShiftsAndLargeConversionsSaturateAsOnAGpu) {
  check(1, 64, [](unsigned rank) {
    REQUIRE(~0U << rank == (rank < 32 ? 0 - (1ULL << rank) & ~0U : 0));
    REQUIRE((1ULL << 63 >> 2 * rank == 0) == (rank >= 32) &&
            (INT_MIN >> rank == -1) == (rank >= 31));
    const float huge = 1e20f + rank;
    REQUIRE(int(huge) == INT_MAX && int(-huge) == INT_MIN && int(huge * NAN) == 0);
    REQUIRE(unsigned(-1.5 - rank) == 0 && static_cast<unsigned long long>(huge) == ~0ULL);
    REQUIRE(short(-2.5f - rank) == -2 - int(rank));
  });
}

__device__ unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

TEST(Language, FunctionsMayRecurse) {
  const auto numbers =
      tabulate<unsigned>(10, [] __device__(std::size_t n) { return fibonacci(n); });
  EXPECT_EQ(numbers, (std::vector<unsigned>{0, 1, 1, 2, 3, 5, 8, 13, 21, 34}));
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual unsigned area() const = 0;
};

template <unsigned factor>
struct Scaled : Shape {
  __device__ explicit Scaled(unsigned length) : side(length) {}
  __device__ unsigned area() const override { return factor * side * side; }
  unsigned side;
};

TEST(Language, ObjectsOnTheHeapOutliveTheirKernelAndDispatch) {
  const Managed<Shape*> shapes(64);
  run(1, 64, [shape = shapes.data()] __device__(unsigned rank) {
    shape[63 - rank] =
        rank % 3 == 0 ? static_cast<Shape*>(new Scaled<1>(rank)) : new Scaled<3>(rank);
  });
  check(1, 64, [shape = shapes.data()](unsigned rank) {
    REQUIRE(shape[63 - rank]->area() == (rank % 3 == 0 ? 1 : 3) * rank * rank);
    delete shape[63 - rank];
  });
}

TEST(Language, MemoryOfAnySizeIsAllocatedSetAndCopied) {
  check(2, 40, [](unsigned rank) {
    auto* on_stack = static_cast<unsigned char*>(alloca(rank + 1));
    auto* on_heap = static_cast<unsigned char*>(malloc(rank + 1));
    memset(on_stack, rank, rank + 1);
    std::memcpy(on_heap, on_stack, rank + 1);
    REQUIRE(on_heap[0] == rank && on_heap[rank] == rank);
    free(on_heap);
  });
}

TEST(Language, PrintfFormatsAsTheCLibraryDoes) {
  testing::internal::CaptureStdout();
  run(1, 2, [] __device__(unsigned rank) {
    if (rank == 1) printf("%s %c %+d %llx %.2f%%\n", "warp", 'w', rank, 1ULL << 40, rank / 4.0f);
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "warp w +1 10000000000 0.25%\n");
}

TEST(Language, TheClockAdvances) {
  check(1, 2, [](unsigned) {
    const long long start = clock64();
    const clock_t coarse_start = clock();
    while (clock64() - start < 1000) __nanosleep(100);
    REQUIRE(static_cast<int>(clock() - coarse_start) > 0);  // On a GPU it wraps round.
  });
}

TEST(Language, ComplexNumbersDivideWithoutOverflow) {
  check(1, 1, [](unsigned zero) {
    const cuComplex z = make_cuComplex(0x3p100f + zero, -0x4p100f);
    const cuComplex turned = cuCdivf(cuCmulf(z, make_cuComplex(0, 1)), z);
    REQUIRE(cuCrealf(turned) == 0 && cuCimagf(turned) == 1 && cuCabsf(z) == 0x5p100f);
    const cuDoubleComplex w = cuComplexFloatToDouble(z);
    REQUIRE(cuCfma(w, cuConj(w), w).x == 0x19p200);
  });
}

}  // namespace
}  // namespace weft::test
