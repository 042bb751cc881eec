// Sizes that do not fit in the caches, or in 32 bits.

#include <algorithm>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Large = OpenCl;

constexpr std::size_t four_gibibytes = std::size_t{1} << 32;

TEST_F(Large, EveryByteOfABufferOverFourGibibytesIsReached) {
  constexpr std::size_t size = four_gibibytes + 4096;
  if (query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size) {
    GTEST_SKIP() << "this machine has too little memory";
  }
  cl_mem bytes = make_buffer(size);
  cl_program program = build(R"(
    kernel void mark(global uchar* bytes) {
      size_t i = get_global_id(0);
      bytes[i] += (i >> 31) + 1;
    }
    kernel void count_wrong(global const uchar* bytes, global int* wrong) {
      for (size_t i = get_global_id(0) * 4096, end = i + 4096; i < end; ++i)
        if (bytes[i] != (i >> 31) + 2) *wrong = 1;
    })");
  const cl_uchar one = 1;
  cl_mem wrong = upload({0});
  cl_mem tail = upload({0, 0});

  EXPECT_OK(clEnqueueFillBuffer(queue, bytes, &one, 1, 0, size, 0, nullptr, nullptr));
  EXPECT_OK(launch(kernel_of(program, "mark"), size, 0, bytes));
  EXPECT_OK(launch(kernel_of(program, "count_wrong"), size / 4096, 0, bytes, wrong));
  EXPECT_OK(clEnqueueCopyBuffer(queue, bytes, tail, four_gibibytes - 4, 0, 8, 0, nullptr, nullptr));

  EXPECT_THAT(download(wrong), ElementsAre(0));
  EXPECT_THAT(download(tail), ElementsAre(0x03030303, 0x04040404));
  EXPECT_THAT(download(sub_buffer(bytes, {four_gibibytes, 4})), ElementsAre(0x04040404));
}

TEST_F(Large, AFillAndACopyThatOutgrowTheCachesKeepToTheirRanges) {
  constexpr std::size_t count = (std::size_t{1} << 27) + 3;
  cl_mem from = upload(Ints(count + 2));
  cl_mem to = upload(Ints(count + 3));
  const cl_int pattern = 0x01020304;

  EXPECT_OK(clEnqueueFillBuffer(queue, from, &pattern, 4, 4, 4 * count, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueCopyBuffer(queue, from, to, 0, 4, 4 * (count + 2), 0, nullptr, nullptr));

  const Ints copied = download(to);
  EXPECT_EQ(std::count(copied.begin() + 2, copied.end() - 1, pattern), count);
  EXPECT_THAT((Ints{copied[0], copied[1], copied.back()}), ElementsAre(0, 0, 0));
}

TEST_F(Large, ALaunchMayHaveMoreGroupsThanAnIntCanCount) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global int* seen) {
      size_t group = get_group_id(0);
      if ((group & (1 << 30) - 1) == 5) atomic_add(&seen[group >> 30], get_num_groups(0) >> 30);
    })"));
  cl_mem seen = upload(Ints(6));

  EXPECT_OK(launch(kernel, four_gibibytes + 7, 1, seen));

  EXPECT_THAT(download(seen), ElementsAre(4, 4, 4, 4, 4, 0));
}

}  // namespace
}  // namespace weft::test
