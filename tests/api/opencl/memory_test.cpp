#include <array>
#include <numeric>
#include <random>
#include <set>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Memory = OpenCl;
using Triple = std::array<std::size_t, 3>;

Ints counting(std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(Memory, ASmallNewBufferHoldsZeros) {
  WEFT_ONLY_ON_CPU("a GPU's driver decides that");
  Ints old(100, -1);
  EXPECT_OK(
      clReleaseMemObject(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 400, old.data(), nullptr)));
  EXPECT_EQ(download(make_buffer(400)), Ints(100));
}

TEST_F(Memory, RefusesBadSizesFlagsAndPointers) {
  int value = 0;
  const auto largest = query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  EXPECT_EQ(refusal_of(clCreateBuffer, context, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refusal_of(clCreateBuffer, context, 0, largest + 1, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refusal_of(clCreateBuffer, context, 0, 4, &value), CL_INVALID_HOST_PTR);
  EXPECT_EQ(refusal_of(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(
      clEnqueueReadBuffer(queue, upload({1}), CL_TRUE, SIZE_MAX, 2, &value, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue, upload({1}, CL_MEM_HOST_NO_ACCESS), CL_TRUE, 0, 4, &value, 0,
                                nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(Memory, ASubBufferIsAViewThatInheritsItsParentsFlags) {
  cl_mem parent = upload(counting(64), CL_MEM_WRITE_ONLY);
  cl_mem part = sub_buffer(parent, {128, 12});

  EXPECT_OK(launch(kernel_of(build(squares)), 3, 0, part));

  const Ints all = download(parent);
  EXPECT_THAT(Ints(&all[31], &all[36]), ElementsAre(31, 0, 1, 4, 35));
  EXPECT_EQ(query<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS),
            CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR);

  const auto refusal = [&](cl_mem whole, cl_mem_flags flags, cl_buffer_region region) {
    return refusal_of(clCreateSubBuffer, whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(refusal(parent, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(refusal(parent, 0, {128, 129}), CL_INVALID_VALUE);
  EXPECT_EQ(refusal(parent, CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(refusal(part, 0, {0, 4}), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, parent, part, 124, 0, 8, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
}

TEST_F(Memory, KernelsWorkInTheApplicationsMemoryHoweverItIsAligned) {
  Ints memory(1 + 1024, 1);
  cl_mem buffer = make_buffer(1024 * sizeof(cl_int), CL_MEM_USE_HOST_PTR, &memory[1]);

  EXPECT_OK(launch(kernel_of(build("kernel void k(global int8* v) { v[get_global_id(0)] += 2; }")),
                   128, 0, buffer));
  void* mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 8, 4, 0, nullptr, nullptr, nullptr);

  EXPECT_EQ(mapped, &memory[3]);
  // A device with memory of its own brings back only what is mapped.
  EXPECT_EQ(std::ranges::count(memory, 3), on_cpu() ? 1024 : 1);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
}

TEST_F(Memory, AMappingIsWrittenThroughAndUnmappedOnce) {
  cl_mem buffer = upload({1, 2, 3});
  auto* mapped = static_cast<cl_int*>(
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 4, 8, 0, nullptr, nullptr, nullptr));
  EXPECT_EQ(query<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);

  mapped[0] *= 10;

  EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_OK(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, nullptr, nullptr));
  EXPECT_THAT(download(buffer), ElementsAre(1, 20, 3));
}

TEST_F(Memory, LargeFillsAndCopiesStayWithinTheirRanges) {
  constexpr std::size_t count = 1'300'000;
  cl_mem source = upload(Ints(count, -1));
  cl_mem target = upload(Ints(count, -2));
  const Ints pattern = counting(32);
  constexpr std::size_t filled = (count - 100) / 32 * 32;

  EXPECT_OK(clEnqueueFillBuffer(queue, source, pattern.data(), 128, 128, filled * 4, 0, nullptr,
                                nullptr));
  EXPECT_OK(clEnqueueCopyBuffer(queue, source, target, 0, 4, (count - 2) * 4, 0, nullptr, nullptr));

  Ints expected(count, -1);
  expected.front() = expected.back() = -2;
  for (std::size_t index = 0; index < filled; ++index) {
    expected[33 + index] = static_cast<cl_int>(index % 32);
  }
  EXPECT_TRUE(download(target) == expected);
}

TEST_F(Memory, ALargeRectangleGoesInAndComesOutAtOtherPitches) {
  constexpr Triple region{404, 90, 7};
  constexpr Triple origin{8, 2, 1};
  constexpr Triple zero{};
  constexpr std::size_t row = 512;
  constexpr std::size_t slice = row * 100;
  const Ints written = counting(region[0] * region[1] * region[2] / 4);
  cl_mem buffer = upload(Ints(slice * 8 / 4, -1));

  EXPECT_OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin.data(), zero.data(),
                                     region.data(), row, slice, 0, 0, written.data(), 0, nullptr,
                                     nullptr));
  Ints read(written.size());
  EXPECT_OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin.data(), zero.data(),
                                    region.data(), row, slice, 0, 0, read.data(), 0, nullptr,
                                    nullptr));

  EXPECT_TRUE(read == written);
  const Ints all = download(buffer);
  EXPECT_EQ(all[((2 * slice) + (3 * row) + 12) / 4], (101 * 90) + 101 + 1);
  EXPECT_EQ(std::ranges::count(all, -1), all.size() - written.size());
}

TEST_F(Memory, RectanglesInOneBufferAreRefusedExactlyWhenTheyShareAByte) {
  cl_mem buffer = make_buffer(1024);
  std::mt19937 random(1);
  const auto triple = [&](std::size_t least, std::size_t choices) {
    return Triple{least + (random() % choices), least + (random() % choices),
                  least + (random() % 2)};
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Triple region = triple(1, 4);
    const std::array origins{triple(0, 6), triple(0, 6)};
    const std::size_t volume = region[0] * region[1] * region[2];
    std::set<std::size_t> touched;
    for (const Triple& origin : origins) {
      for (std::size_t index = 0; index < volume; ++index) {
        touched.insert(origin[0] + (index % region[0]) +
                       (6 * (origin[1] + (index / region[0] % region[1]))) +
                       (30 * (origin[2] + (index / region[0] / region[1]))));
      }
    }
    ASSERT_EQ(clEnqueueCopyBufferRect(queue, buffer, buffer, origins[0].data(), origins[1].data(),
                                      region.data(), 6, 30, 6, 30, 0, nullptr, nullptr),
              touched.size() == 2 * volume ? CL_SUCCESS : CL_MEM_COPY_OVERLAP)
        << trial;
  }
}

TEST_F(Memory, ARectangleWhoseAddressWrapsAroundIsRefused) {
  const Triple origin{0, 0, std::size_t{1} << 62};
  const Triple zero{};
  const Triple region{4, 1, 1};
  cl_int value = 0;
  EXPECT_EQ(clEnqueueReadBufferRect(queue, upload({1}), CL_TRUE, origin.data(), zero.data(),
                                    region.data(), 0, 0, 0, 0, &value, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(Memory, ADestructorCallbackWaitsForCommandsButNotForKernelObjects) {
  cl_mem buffer = clCreateBuffer(context, 0, 16, nullptr, nullptr);
  std::atomic<bool> destroyed = false;
  clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
      &destroyed);
  cl_event gate = user_event();
  clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
  cl_kernel kernel = kernel_of(build(squares));
  EXPECT_OK(launch(kernel, 4, 0, buffer));

  clReleaseMemObject(buffer);
  EXPECT_FALSE(destroyed);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(queue);

  EXPECT_TRUE(destroyed);
  EXPECT_EQ(launch(kernel, 4, 0), CL_INVALID_KERNEL_ARGS);
  EXPECT_THAT(last_error(), testing::HasSubstr("argument 0 of 'k' (out) has been released"));
}

}  // namespace
}  // namespace weft::test
