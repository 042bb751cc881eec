#include <array>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kernels = OpenCl;
using Triple = std::array<std::size_t, 3>;

constexpr const char* kernels = R"(
  kernel void add(global int* restrict sum, const int step) { if (sum) *sum += step; }

  kernel void reverse(global int* out, local int* first, local int* second) {
    local int own[4];
    size_t i = get_local_id(0);
    own[i] = i, first[i] = 10 * i, second[i] = 100 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = own[3 - i] + first[3 - i] + second[3 - i];
  }

  kernel void ids(global int* out) {
    size_t x = get_global_id(0) - 1, y = get_global_id(1) - 2, z = get_global_id(2) - 3;
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] += x + 100 * y + 10000 * z;
  }

  __attribute__((reqd_work_group_size(2, 1, 1)))
  kernel void pairs(global int* out) { out[get_global_id(0)] = get_local_size(0); }

  kernel void greet(int n) { printf("%d is %s\n", n, "here"); }
)";

TEST_F(Kernels, ALaunchAndACloneCaptureTheArgumentsOfTheirMoment) {
  cl_kernel add = kernel_of(build(kernels), "add");
  cl_mem sum = upload({0});
  cl_event gate = user_event();
  clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);

  EXPECT_OK(launch(add, 1, 0, sum, 1));
  cl_kernel clone = keep(clCloneKernel(add, nullptr), clReleaseKernel);
  EXPECT_OK(launch(add, 1, 0, sum, 10));
  EXPECT_OK(launch(add, 1, 0, cl_mem{}, 100));
  EXPECT_OK(clEnqueueTask(queue, clone, 0, nullptr, nullptr));
  clSetUserEventStatus(gate, CL_COMPLETE);

  EXPECT_THAT(download(sum), ElementsAre(12));
}

TEST_F(Kernels, ABadArgumentIsRefusedByName) {
  cl_kernel add = kernel_of(build(kernels), "add");
  const cl_long wide = 42;

  EXPECT_EQ(clSetKernelArg(add, 1, sizeof wide, &wide), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(last_error(),
            "clSetKernelArg returns CL_INVALID_ARG_SIZE: "
            "argument 1 of 'add' (int step) takes 4 bytes, not 8");
  EXPECT_EQ(clSetKernelArg(add, 0, sizeof wide, &wide), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(add, 1, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(add, 2, 4, &wide), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(launch(add, 1, 0, upload({0})), CL_INVALID_KERNEL_ARGS);
  EXPECT_THAT(last_error(), HasSubstr("argument 1 of 'add' (step) has not been set"));
}

TEST_F(Kernels, EachLocalArrayHasItsOwnMemoryUpToTheLimit) {
  cl_kernel reverse = kernel_of(build(kernels), "reverse");
  cl_mem out = upload(Ints(8));
  clSetKernelArg(reverse, 1, 16, nullptr);
  clSetKernelArg(reverse, 2, 16, nullptr);
  const auto used =
      query<cl_ulong>(clGetKernelWorkGroupInfo, reverse, device, CL_KERNEL_LOCAL_MEM_SIZE);
  const auto spare = query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) - used;

  clSetKernelArg(reverse, 1, 16 + spare, nullptr);
  EXPECT_OK(launch(reverse, 8, 4, out));
  EXPECT_THAT(download(out), ElementsAre(333, 222, 111, 0, 333, 222, 111, 0));

  for (const std::size_t size : {17 + spare, SIZE_MAX}) {
    clSetKernelArg(reverse, 1, size, nullptr);
    EXPECT_EQ(launch(reverse, 8, 4), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(last_error(), HasSubstr(on_cpu() ? "raise WEFT_CPU_LOCAL_MEMORY" : "memory"));
  }
}

TEST_F(Kernels, EveryWorkItemOfAnOffsetRangeRunsOnceWhateverTheShape) {
  cl_kernel ids = kernel_of(build(kernels), "ids");
  constexpr Triple offset{1, 2, 3};
  constexpr Triple size{70, 33, 12};
  constexpr Triple shape{7, 3, 2};
  Ints expected;
  for (int index = 0; index < 70 * 33 * 12; ++index) {
    expected.push_back((index % 70) + (100 * (index / 70 % 33)) + (10000 * (index / 70 / 33)));
  }
  for (const std::size_t* local : {shape.data(), static_cast<const std::size_t*>(nullptr)}) {
    cl_mem out = upload(Ints(expected.size()));
    clSetKernelArg(ids, 0, sizeof out, &out);

    EXPECT_OK(clEnqueueNDRangeKernel(queue, ids, 3, offset.data(), size.data(), local, 0, nullptr,
                                     nullptr));

    EXPECT_TRUE(download(out) == expected);
  }
}

TEST_F(Kernels, ARequiredShapeIsUsedAndEnforced) {
  cl_kernel pairs = kernel_of(build(kernels), "pairs");
  cl_mem out = upload(Ints(4));

  EXPECT_OK(launch(pairs, 4, 0, out));

  EXPECT_THAT(download(out), ElementsAre(2, 2, 2, 2));
  EXPECT_EQ(launch(pairs, 4, 4), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(pairs, 3, 0), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(Kernels, BadRangesAreRefusedAndAnEmptyOneRunsNothing) {
  cl_kernel add = kernel_of(build(kernels), "add");
  cl_mem sum = upload({0});
  EXPECT_OK(launch(add, 0, 0, sum, 1));
  const auto code = [&](cl_uint dimensions, Triple offset, Triple size, Triple shape) {
    return clEnqueueNDRangeKernel(queue, add, dimensions, offset.data(), size.data(), shape.data(),
                                  0, nullptr, nullptr);
  };
  constexpr std::size_t huge = std::size_t{1} << 32;

  EXPECT_EQ(code(4, {}, {1, 1, 1}, {1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(code(1, {SIZE_MAX}, {2}, {1}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(code(2, {}, {huge, huge}, {1, 1}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(code(1, {}, {huge}, {huge}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(code(2, {}, {128, 128}, {128, 128}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(1, {}, {4}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(1, {}, {10}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_THAT(last_error(), HasSubstr("global size 10 is not a multiple of the local size 4"));
  EXPECT_THAT(download(sum), ElementsAre(0));
}

TEST_F(Kernels, EvenAKernelWithOneLanePrefersSeveralWorkItemsInAGroup) {
  cl_kernel prints =
      kernel_of(build(R"(kernel void k(void) { printf("%zu", get_global_id(0)); })"));
  EXPECT_GE(query<std::size_t>(clGetKernelWorkGroupInfo, prints, device,
                               CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
            4);
}

TEST_F(Kernels, QueriesDescribeTheSource) {
  cl_program program = build(kernels, "-cl-kernel-arg-info");
  cl_kernel add = kernel_of(program, "add");

  EXPECT_EQ(query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES),
            "add;reverse;ids;pairs;greet");
  EXPECT_EQ(query_text(clGetKernelArgInfo, add, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(query<cl_bitfield>(clGetKernelArgInfo, add, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(query<Triple>(clGetKernelWorkGroupInfo, kernel_of(program, "pairs"), nullptr,
                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
            (Triple{2, 1, 1}));
  EXPECT_EQ(refusal_of(clCreateKernel, program, "missing"), CL_INVALID_KERNEL_NAME);
  EXPECT_EQ(
      clGetKernelArgInfo(kernel_of(build(squares)), 0, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
      CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

TEST_F(Kernels, ASamplerCannotBeNull) {
  cl_kernel kernel = kernel_of(build("kernel void k(sampler_t sampler) {}"));
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_sampler), nullptr), CL_INVALID_SAMPLER);
}

TEST_F(Kernels, PrintedTextIsOutWhenTheLaunchCompletes) {
  cl_kernel greet = kernel_of(build(kernels), "greet");
  testing::internal::CaptureStdout();

  launch(greet, 2, 1, 7);
  clFinish(queue);

  EXPECT_EQ(testing::internal::GetCapturedStdout(), "7 is here\n7 is here\n");
}

}  // namespace
}  // namespace weft::test
