#include <cufftXt.h>
#include <sys/mman.h>

#include <climits>
#include <thread>

#include "api/cuda_libraries/fixture.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Complex = std::complex<float>;

const std::vector<Complex> ramp{1, 2, 3, 4};
const std::vector<Complex> ramp_spectrum{10, {-2, 2}, -2, {-2, -2}};

cufftComplex* start_of(const DeviceArray<Complex>& array) {
  return reinterpret_cast<cufftComplex*>(array.get());
}

/// With a handle in the stream, which has yet to be planned.
class FftPlan : public CudaLibrary {
 protected:
  FftPlan() {
    EXPECT_OK(cufftCreate(&plan));
    EXPECT_OK(cufftSetStream(plan, stream));
  }
  ~FftPlan() override { EXPECT_OK(cufftDestroy(plan)); }

  cufftResult forward() { return cufftExecC2C(plan, start_of(in), start_of(out), CUFFT_FORWARD); }

  void destroy() { EXPECT_OK(cufftDestroy(std::exchange(plan, CUFFT_PLAN_NULL))); }

  /// Makes a plan for the four numbers, with the types of cufftXt.h.
  cufftResult make(cudaDataType from, cudaDataType to, cudaDataType execution) {
    long long length = 4;
    return cufftXtMakePlanMany(plan, 1, &length, nullptr, 0, 0, from, nullptr, 0, 0, to, 1, &work,
                               execution);
  }

  cufftHandle plan = CUFFT_PLAN_NULL;
  std::size_t work = 1;
  const DeviceArray<Complex> in{ramp};
  const DeviceArray<Complex> out{4};
};

TEST_F(FftPlan, EveryPlannerPutsTheOutermostLengthFirst) {
  const std::vector<Complex> square_spectrum{10, -2, -4, 0};
  const std::vector<Complex> pairs_spectrum{3, -1, 7, -1};
  const auto expect = [&](cufftResult planned, const std::vector<Complex>& spectrum) {
    ASSERT_OK(planned);
    EXPECT_OK(forward());
    EXPECT_EQ(out.read(), spectrum);
    destroy();
  };
  const auto created = [&] {
    EXPECT_OK(cufftCreate(&plan));
    return plan;
  };
  int lengths[] = {2, 2};
  long long long_lengths[] = {2, 2};
  expect(cufftMakePlan1d(plan, 2, CUFFT_C2C, 2, &work), pairs_spectrum);
  expect(cufftMakePlan2d(created(), 2, 2, CUFFT_C2C, &work), square_spectrum);
  expect(cufftMakePlan3d(created(), 1, 4, 1, CUFFT_C2C, &work), ramp_spectrum);
  expect(
      cufftMakePlanMany(created(), 2, lengths, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 1, &work),
      square_spectrum);
  expect(cufftMakePlanMany64(created(), 1, long_lengths, long_lengths, 2, 1, long_lengths, 1, 2,
                             CUFFT_C2C, 2, &work),
         {4, -2, 6, -2});
  expect(cufftPlan1d(&plan, 4, CUFFT_C2C, 1), ramp_spectrum);

  // The last length is the one that a real transform halves.
  const DeviceArray<float> reals(std::vector<float>{1, 2, 3, 4});
  for (const bool is_volume : {false, true}) {
    ASSERT_OK(is_volume ? cufftPlan3d(&plan, 1, 4, 1, CUFFT_R2C)
                        : cufftPlan2d(&plan, 4, 1, CUFFT_R2C));
    out.write(ramp);
    EXPECT_OK(cufftExecR2C(plan, reals.get(), start_of(out)));
    EXPECT_EQ(out.read(), ramp_spectrum);
    destroy();
  }
}

TEST_F(FftPlan, OneNullEmbeddingGivesBothArraysTheBasicLayout) {
  int length = 2;
  ASSERT_OK(
      cufftMakePlanMany(plan, 1, &length, &length, 5, 9, nullptr, -1, -1, CUFFT_C2C, 2, &work));
  EXPECT_OK(forward());
  EXPECT_THAT(out.read(), ElementsAre(3.F, -1.F, 7.F, -1.F));
}

TEST_F(FftPlan, TheInputsOfABatchMayOverlap) {
  int length = 2;
  ASSERT_OK(cufftMakePlanMany(plan, 1, &length, &length, 1, 1, &length, 1, 2, CUFFT_C2C, 2, &work));
  EXPECT_OK(forward());
  EXPECT_THAT(out.read(), ElementsAre(3.F, -1.F, 5.F, -1.F));
}

TEST_F(FftPlan, OffsetsMayExceed32Bits) {
  long long length = 2;
  constexpr long long far = (1LL << 31) + 1;
  constexpr std::size_t bytes = (far + 2) * sizeof(Complex);
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    GTEST_SKIP() << "this process cannot reserve 16 GiB of addresses";
  }
  auto* const sparse = static_cast<Complex*>(pages);
  ASSERT_OK(
      cufftMakePlanMany64(plan, 1, &length, &length, 1, 2, &length, far, 1, CUFFT_C2C, 2, &work));
  EXPECT_OK(cufftXtExec(plan, in.get(), sparse, CUFFT_FORWARD));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_THAT((std::array{sparse[0], sparse[far], sparse[1], sparse[far + 1]}),
              ElementsAre(3.F, -1.F, 7.F, -1.F));
  munmap(pages, bytes);
}

TEST_F(FftPlan, OnePlanServesBothDirectionsInPlaceAndOut) {
  ASSERT_OK(make(CUDA_C_32F, CUDA_C_32F, CUDA_C_32F));
  EXPECT_OK(cufftXtExec(plan, in.get(), out.get(), CUFFT_FORWARD));
  EXPECT_OK(cufftXtExec(plan, out.get(), out.get(), CUFFT_INVERSE));
  EXPECT_THAT(out.read(), ElementsAre(4.F, 8.F, 12.F, 16.F));
}

TEST_F(FftPlan, HalvesAreTransformed) {
  const DeviceArray<std::uint16_t> data({0x3c00, 0x4000, 0x4200, 0x4400, 0, 0});
  ASSERT_OK(make(CUDA_R_16F, CUDA_C_16F, CUDA_C_16F));
  EXPECT_OK(cufftXtExec(plan, data.get(), data.get(), 0));
  EXPECT_THAT(data.read(), ElementsAre(0x4900, 0, 0xc000, 0x4000, 0xc000, 0));
}

TEST_F(FftPlan, Bfloat16sAreTransformed) {
  const DeviceArray<std::uint16_t> data({0x4120, 0, 0xc000, 0x4000, 0xc000, 0});
  const DeviceArray<std::uint16_t> reals(4);
  ASSERT_OK(make(CUDA_C_16BF, CUDA_R_16BF, CUDA_C_16BF));
  EXPECT_OK(cufftXtExec(plan, data.get(), reals.get(), CUFFT_INVERSE));
  EXPECT_THAT(reals.read(), ElementsAre(0x4080, 0x4100, 0x4140, 0x4180));
}

TEST_F(FftPlan, NoPlanNeedsAWorkArea) {
  const auto expect_none = [&](cufftResult status) {
    EXPECT_OK(status);
    EXPECT_EQ(std::exchange(work, 1), 0);
  };
  int length = 8;
  long long huge = 1LL << 33;
  expect_none(cufftEstimate1d(8, CUFFT_R2C, 2, &work));
  expect_none(cufftEstimate2d(8, 8, CUFFT_C2R, &work));
  expect_none(cufftEstimate3d(8, 8, 8, CUFFT_Z2Z, &work));
  expect_none(cufftEstimateMany(1, &length, nullptr, 1, 8, nullptr, 1, 8, CUFFT_D2Z, 2, &work));
  expect_none(cufftGetSize1d(plan, 8, CUFFT_R2C, 2, &work));
  expect_none(cufftGetSize2d(plan, 8, 8, CUFFT_C2R, &work));
  expect_none(cufftGetSize3d(plan, 8, 8, 8, CUFFT_Z2Z, &work));
  expect_none(
      cufftGetSizeMany(plan, 1, &length, nullptr, 1, 8, nullptr, 1, 8, CUFFT_Z2D, 2, &work));
  expect_none(
      cufftGetSizeMany64(plan, 1, &huge, nullptr, 1, 8, nullptr, 1, 8, CUFFT_C2C, 2, &work));
  expect_none(cufftXtGetSizeMany(plan, 1, &huge, nullptr, 1, 8, CUDA_R_64F, nullptr, 1, 8,
                                 CUDA_C_64F, 2, &work, CUDA_C_64F));

  EXPECT_OK(cufftSetAutoAllocation(plan, 0));
  expect_none(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &work));
  EXPECT_OK(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &work));
  expect_none(cufftGetSize(plan, &work));
  EXPECT_OK(cufftSetWorkArea(plan, nullptr));
  EXPECT_OK(forward());
  EXPECT_EQ(out.read(), ramp_spectrum);
}

TEST_F(FftPlan, WorkWaitsForItsTurnAndOutlivesItsPlan) {
  ASSERT_OK(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &work));
  Gate gate(stream);
  EXPECT_OK(cudaMemsetAsync(in.get() + 1, 0, 3 * sizeof(Complex), stream));
  EXPECT_OK(forward());
  destroy();
  gate.open();
  EXPECT_THAT(out.read(), Each(1.F));
}

TEST_F(FftPlan, ACapturedTransformRunsAtEachLaunchAndOutlivesItsPlan) {
  const auto launch = capture([&] {
    EXPECT_OK(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &work));
    EXPECT_OK(forward());
  });
  destroy();
  EXPECT_THAT(out.read(), Each(0.F));
  launch();
  EXPECT_EQ(out.read(), ramp_spectrum);
  in.write({5, 0, 0, 0});
  launch();
  EXPECT_THAT(out.read(), Each(5.F));
}

TEST_F(FftPlan, ThreadsMayPlanAndTransformAtOnce) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      for (int length = 20; length < 30; ++length) {
        std::vector<Complex> impulse(length);
        impulse[0] = 3;
        const DeviceArray data(impulse);
        cufftHandle own = 0;
        ASSERT_OK(cufftPlan1d(&own, length, CUFFT_C2C, 1));
        EXPECT_OK(cufftExecC2C(own, start_of(data), start_of(data), CUFFT_INVERSE));
        EXPECT_OK(cufftDestroy(own));
        EXPECT_LT(std::abs(data.read().back() - 3.F), 1e-5);
      }
    });
  }
}

TEST_F(FftPlan, PlanningLeavesTheCurrentDeviceUnchanged) {
  int devices = 0;
  int current = -1;
  ASSERT_OK(cudaGetDeviceCount(&devices));
  ASSERT_OK(cudaSetDevice(devices - 1));
  EXPECT_OK(cufftMakePlan1d(plan, 16411, CUFFT_C2C, 1, &work));
  EXPECT_OK(cudaGetDevice(&current));
  EXPECT_EQ(current, devices - 1);
  EXPECT_OK(cudaSetDevice(0));
}

TEST_F(FftPlan, BadDescriptionsAreRefused) {
  cufftHandle other = 0;
  int lengths[] = {4, 6};
  int narrow[] = {4, 3};
  const auto many = [&](int rank, int in_stride, int* out_extents, int out_distance) {
    return cufftPlanMany(&other, rank, lengths, lengths, in_stride, 24, out_extents, 1,
                         out_distance, CUFFT_R2C, 2);
  };
  EXPECT_REFUSED(cufftPlan2d(&other, 4, 0, CUFFT_C2C), CUFFT_INVALID_SIZE,
                 "dimension 1 has the length 0");
  EXPECT_REFUSED(cufftPlan1d(&other, 4, CUFFT_C2C, -1), CUFFT_INVALID_SIZE, "the batch is -1");
  EXPECT_REFUSED(cufftPlan1d(&other, 4, static_cast<cufftType>(0), 1), CUFFT_INVALID_TYPE,
                 "0x0 is not a cufftType");
  EXPECT_REFUSED(cufftPlan1d(nullptr, 4, CUFFT_C2C, 1), CUFFT_INVALID_VALUE,
                 "the place for the plan is null");
  EXPECT_REFUSED(cufftEstimate1d(4, CUFFT_C2C, 1, nullptr), CUFFT_INVALID_VALUE,
                 "the work size is null");
  EXPECT_REFUSED(many(4, 1, lengths, 24), CUFFT_INVALID_SIZE, "the rank is 4");
  EXPECT_REFUSED(many(2, 0, lengths, 24), CUFFT_INVALID_VALUE, "istride is 0");
  EXPECT_REFUSED(many(2, 1, lengths, 0), CUFFT_INVALID_VALUE, "odist is 0");
  EXPECT_REFUSED(many(2, 1, narrow, 24), CUFFT_INVALID_VALUE,
                 "onembed[1] is 3, and that dimension has 4");
  EXPECT_REFUSED(make(CUDA_R_32F, CUDA_R_32F, CUDA_C_32F), CUFFT_INVALID_TYPE, "must be complex");
  EXPECT_REFUSED(make(CUDA_C_32F, CUDA_C_64F, CUDA_C_64F), CUFFT_INVALID_TYPE,
                 "one floating-point precision");
  EXPECT_REFUSED(cufftPlan3d(&other, INT_MAX, INT_MAX, INT_MAX, CUFFT_C2C), CUFFT_INVALID_SIZE,
                 "no array can have");
  EXPECT_REFUSED(cufftPlan2d(&other, 1 << 24, 1 << 24, CUFFT_C2C), CUFFT_ALLOC_FAILED,
                 "and the device has");
}

TEST_F(FftPlan, APlanIsMadeOnceAndUsedOnlyWhileItLives) {
  EXPECT_REFUSED(forward(), CUFFT_INVALID_PLAN, "created but not made");
  ASSERT_OK(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &work));
  EXPECT_REFUSED(cufftMakePlan1d(plan, 2, CUFFT_C2C, 1, &work), CUFFT_INVALID_PLAN, "made already");
  const cufftHandle stale = plan;
  destroy();
  EXPECT_REFUSED(cufftSetStream(stale, stream), CUFFT_INVALID_PLAN, "is not a live cuFFT plan");
  EXPECT_REFUSED(cufftDestroy(stale), CUFFT_INVALID_PLAN, "is not a live cuFFT plan");
}

TEST_F(FftPlan, BadExecutionsAreRefused) {
  ASSERT_OK(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &work));
  EXPECT_REFUSED(cufftXtExec(plan, in.get(), out.get(), 0), CUFFT_INVALID_VALUE,
                 "the direction is 0");
  EXPECT_REFUSED(cufftXtExec(plan, nullptr, out.get(), 1), CUFFT_INVALID_VALUE,
                 "the input is null");
  EXPECT_REFUSED(cufftXtExec(plan, in.get(), out.get() + 1, 1), CUFFT_INVALID_VALUE,
                 "the output needs 32 bytes");
  const DeviceArray<char> bytes(64);
  EXPECT_REFUSED(cufftXtExec(plan, bytes.get() + 1, out.get(), 1), CUFFT_INVALID_VALUE,
                 "not aligned to the 4 bytes");
  EXPECT_REFUSED(
      cufftExecD2Z(plan, nullptr, nullptr), CUFFT_INVALID_PLAN,
      "is for complex to complex in float, and this call is for real to complex in double");
}

TEST_F(FftPlan, PropertiesAndVersionsCanBeRead) {
  constexpr cufftProperty patience = NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
  long long value = 0;
  EXPECT_OK(cufftSetPlanPropertyInt64(plan, patience, 1));
  EXPECT_OK(cufftGetPlanPropertyInt64(plan, patience, &value));
  EXPECT_EQ(value, 1);
  EXPECT_OK(cufftResetPlanProperty(plan, patience));
  EXPECT_OK(cufftGetPlanPropertyInt64(plan, patience, &value));
  EXPECT_EQ(value, 0);

  int version = 0;
  EXPECT_OK(cufftGetVersion(&version));
  EXPECT_EQ(version, CUFFT_VERSION);
  EXPECT_OK(cufftGetProperty(MINOR_VERSION, &version));
  EXPECT_EQ(version, CUFFT_VER_MINOR);
}

}  // namespace
}  // namespace weft::test
