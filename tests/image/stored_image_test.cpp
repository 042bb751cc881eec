#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <gmock/gmock.h>

#include <CL/opencl.hpp>
#include <cmath>

#include "base/file.hpp"
#include "image/cpu_abi.hpp"
#include "image/encoding.hpp"

namespace weft::image {
namespace {

struct Parameters {
  cl_char unused;
  cl_float scale;
};

/// Loads an image of fixtures/sample.cl as an application would, and checks all that it does.
void expect_sample_runs(const std::string& bytes) {
  const cl::Program program(cl::Context::getDefault(), {cl::Device::getDefault()},
                            cl::Program::Binaries{{bytes.begin(), bytes.end()}});
  program.build();
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::LocalSpaceArg, Parameters> sample(program,
                                                                                  "sample");
  std::vector<float> out(16);
  std::vector<int> count{0};
  const cl::Buffer out_buffer(out.begin(), out.end(), /*readOnly=*/false);
  const cl::Buffer count_buffer(count.begin(), count.end(), /*readOnly=*/false);

  testing::internal::CaptureStdout();
  sample(cl::EnqueueArgs(/*offset=*/5, /*global=*/16, /*local=*/8), out_buffer, count_buffer,
         cl::Local(8 * sizeof(float)), {.scale = 0.5});
  cl::finish();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "2 groups in 1D\n");

  cl::copy(out_buffer, out.begin(), out.end());
  cl::copy(count_buffer, count.begin(), count.end());
  EXPECT_EQ(count[0], 16);
  for (int index = 0; index < 16; ++index) {
    const double expected =
        (0.5 * std::pow(index ^ 7, 2)) + (index < 8 ? 100 : 200) + std::sin(index);
    EXPECT_NEAR(out[index], expected, 1e-3) << index;
  }
}

class EveryFormat : public testing::TestWithParam<std::uint32_t> {
 public:
  std::string stored = read_file(fmt::format(FIXTURES "/format-{}.bin", GetParam()));
};

INSTANTIATE_TEST_SUITE_P(Stored, EveryFormat, testing::Range(1U, format_version + 1));

TEST_P(EveryFormat, RunsAsItWasStored) { expect_sample_runs(stored); }

TEST_P(EveryFormat, IsRebuiltFromItsIrOnceItsNativeCodeIsStale) {
  Image image = decode_image(stored);
  image.native->abi_version = cpu_abi_version + 1;
  image.native->shared_object = "of no use";

  expect_sample_runs(encode(image));
}

TEST(StoredIr, StillSamplesAndRunsInPartialGroups) {
  Image stored = decode_image(read_file(FIXTURES "/features-1.bin"));
  stored.native->abi_version = cpu_abi_version + 1;
  const std::string bytes = encode(stored);
  const cl::Context context = cl::Context::getDefault();
  const cl::Program program(context, {cl::Device::getDefault()},
                            cl::Program::Binaries{{bytes.begin(), bytes.end()}});
  program.build();

  std::array<float, 4> texels{2, 0, 6, 0};
  const cl::Image2D image(context, CL_MEM_COPY_HOST_PTR, {CL_RG, CL_FLOAT}, 2, 1, 0, texels.data());
  std::vector<float> out(12);
  const cl::Buffer buffer(out.begin(), out.end(), /*readOnly=*/false);
  cl::KernelFunctor<cl::Image2D, cl::Buffer>(program, "features")(
      cl::EnqueueArgs(/*global=*/3, /*local=*/2), image, buffer);
  cl::copy(buffer, out.begin(), out.end());
  EXPECT_THAT(out, testing::ElementsAre(4, 1, 0, 2, 4, 1, 0, 2, 4, 1, 1, 1));
}

TEST(WeftBuild, MakesAnImageThatRuns) { expect_sample_runs(read_file(FRESH_IMAGE)); }

}  // namespace
}  // namespace weft::image
