// Shared virtual memory, and Intel's unified shared memory.

#include <array>
#include <span>
#include <thread>

#include "api/opencl/fixture.hpp"

#define EXTENSION(name) look_up<name##_fn>(#name)

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Pointers : public OpenCl {
 protected:
  void TearDown() override {
    for (void* const memory : allocations_) {
      clSVMFree(context, memory);
    }
    OpenCl::TearDown();
  }

  template <class T = cl_int>
  std::span<T> allocate(std::size_t count, cl_uint alignment = 0) {
    allocations_.push_back(
        clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, count * sizeof(T), alignment));
    EXPECT_NE(allocations_.back(), nullptr) << last_error();
    return {static_cast<T*>(allocations_.back()), count};
  }

  void run(cl_kernel kernel, std::size_t items, const void* pointer) {
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, pointer));
    EXPECT_OK(launch(kernel, items, 0));
    EXPECT_OK(clFinish(queue));
  }

 private:
  std::vector<void*> allocations_;
};

TEST_F(Pointers, AKernelTakesOneIntoTheMiddleOfAnAllocation) {
  const std::span values = allocate(5);
  std::ranges::fill(values, -1);

  run(kernel_of(build(squares)), 3, &values[1]);

  EXPECT_THAT(values, ElementsAre(-1, 0, 1, 4, -1));
}

TEST_F(Pointers, AKernelFollowsThoseThatTheHostHasStored) {
  struct Link {
    Link* next;
    cl_long value;
  };
  Link& last = allocate<Link>(1)[0] = {nullptr, 2};
  Link& first = allocate<Link>(1)[0] = {&last, 1};
  cl_kernel kernel = kernel_of(build(R"(
    typedef struct Link { global struct Link* next; long value; } Link;
    kernel void k(global Link* link) { for (; link; link = link->next) link->value *= 10; })",
                                     "-cl-std=CL3.0"));
  const void* const reached = &last;
  EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof reached,
                                static_cast<const void*>(&reached)));

  run(kernel, 1, &first);

  EXPECT_EQ(first.value, 10);
  EXPECT_EQ(last.value, 20);
}

TEST_F(Pointers, TheCpuTakesTheHostsOwn) {
  WEFT_ONLY_ON_CPU("a GPU cannot reach pageable memory");
  EXPECT_NE(query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) &
                CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
            0);
  Ints values(3);

  run(kernel_of(build(squares)), 3, values.data());

  EXPECT_THAT(values, ElementsAre(0, 1, 4));
}

TEST_F(Pointers, AreFilledCopiedMovedAndMappedInTheQueuesOrder) {
  const std::span values = allocate(4);
  const cl_int seven = 7;
  const Ints given{1, 2};
  std::array<const void*, 2> ranges{values.data(), &values[2]};

  EXPECT_OK(clEnqueueSVMMemFill(queue, values.data(), &seven, 4, 16, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_FALSE, &values[1], given.data(), 8, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueSVMMigrateMem(queue, 2, ranges.data(), nullptr, CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                   nullptr, nullptr));
  EXPECT_OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values.data(), 16, 0, nullptr, nullptr));

  EXPECT_THAT(values, ElementsAre(7, 1, 2, 7));
  EXPECT_OK(clEnqueueSVMUnmap(queue, values.data(), 0, nullptr, nullptr));
}

TEST_F(Pointers, AreAlignedAsAsked) {
  for (const cl_uint alignment : {1U, 256U, 1U << 16}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(allocate(3, alignment).data()) % alignment, 0);
  }
}

TEST_F(Pointers, BadRequestsAreExplained) {
  EXPECT_EQ(clSVMAlloc(context, 0, 64, 24), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("the alignment, 24, is not a power of two"));
  EXPECT_EQ(clSVMAlloc(context, 0, SIZE_MAX, 0), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("more than the largest allocation"));
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 64, 0), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("needs CL_MEM_SVM_FINE_GRAIN_BUFFER"));

  const std::span values = allocate(4);
  clSVMFree(context, &values[1]);
  EXPECT_THAT(last_error(), HasSubstr("it is 4 bytes into its allocation"));
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, values.data(), &values[1], 8, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, &values[3], "", 1, 8, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_THAT(last_error(), HasSubstr("run past the end of its allocation, which has 4 left"));
  EXPECT_EQ(refusal_of(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 17, values.data()),
            CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(
      clSetKernelArgSVMPointer(kernel_of(build("kernel void k(long n) {}")), 0, values.data()),
      CL_INVALID_ARG_VALUE);
}

TEST_F(Pointers, FreedMemoryLastsForTheCommandsInFlight) {
  constexpr std::size_t count = 1 << 20;  // So large that freeing it would unmap it.
  void* const memory = clSVMAlloc(context, 0, count * sizeof(cl_int), 0);
  cl_event gate = user_event();
  const cl_int seven = 7;
  Ints seen(count);
  EXPECT_OK(clEnqueueSVMMemFill(queue, memory, &seven, 4, count * 4, 1, &gate, nullptr));
  EXPECT_OK(
      clEnqueueSVMMemcpy(queue, CL_FALSE, seen.data(), memory, count * 4, 0, nullptr, nullptr));

  clSVMFree(context, memory);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clFinish(queue));

  EXPECT_EQ(seen, Ints(count, 7));
}

TEST_F(Pointers, AQueueFreesThemOrHandsThemToACallback) {
  void* memory = clSVMAlloc(context, 0, 64, 0);
  const auto size_of = [&] {
    return query<std::size_t>(EXTENSION(clGetMemAllocInfoINTEL), context, memory,
                              CL_MEM_ALLOC_SIZE_INTEL);
  };
  void* given = nullptr;
  const auto note = [](cl_command_queue, cl_uint, void** list, void* to) {
    *static_cast<void**>(to) = list[0];
  };

  EXPECT_OK(
      clEnqueueSVMFree(queue, 1, &memory, note, static_cast<void*>(&given), 0, nullptr, nullptr));
  EXPECT_OK(clFinish(queue));
  EXPECT_EQ(given, memory);
  EXPECT_EQ(size_of(), 64);

  EXPECT_OK(clEnqueueSVMFree(queue, 1, &memory, nullptr, nullptr, 0, nullptr, nullptr));
  EXPECT_OK(clFinish(queue));
  EXPECT_EQ(size_of(), 0);
}

TEST_F(Pointers, EachKindOfUnifiedMemoryIsDescribedAndUsable) {
  struct Case {
    void* memory;
    cl_uint type;
    cl_device_id owner;
  };
  const std::array cases{
      Case{EXTENSION(clHostMemAllocINTEL)(context, nullptr, 16, 0, nullptr), CL_MEM_TYPE_HOST_INTEL,
           nullptr},
      Case{EXTENSION(clDeviceMemAllocINTEL)(context, device, nullptr, 16, 0, nullptr),
           CL_MEM_TYPE_DEVICE_INTEL, device},
      Case{EXTENSION(clSharedMemAllocINTEL)(context, device, nullptr, 16, 0, nullptr),
           CL_MEM_TYPE_SHARED_INTEL, device}};
  const auto get = EXTENSION(clGetMemAllocInfoINTEL);
  cl_kernel kernel = kernel_of(build(squares));

  for (const auto& [memory, type, owner] : cases) {
    const void* const inside = static_cast<char*>(memory) + 5;
    EXPECT_EQ(query<cl_uint>(get, context, inside, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(query<void*>(get, context, inside, CL_MEM_ALLOC_BASE_PTR_INTEL), memory);
    EXPECT_EQ(query<cl_device_id>(get, context, inside, CL_MEM_ALLOC_DEVICE_INTEL), owner);

    Ints seen(4);
    EXPECT_OK(EXTENSION(clEnqueueMemsetINTEL)(queue, memory, 0xff, 16, 0, nullptr, nullptr));
    EXPECT_OK(EXTENSION(clEnqueueMigrateMemINTEL)(queue, memory, 16, 0, 0, nullptr, nullptr));
    EXPECT_OK(EXTENSION(clEnqueueMemAdviseINTEL)(queue, memory, 16, 0, 0, nullptr, nullptr));
    EXPECT_OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, memory));
    EXPECT_OK(launch(kernel, 3, 0));
    EXPECT_OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, seen.data(), memory, 16, 0, nullptr,
                                              nullptr));
    EXPECT_THAT(seen, ElementsAre(0, 1, 4, -1));

    EXPECT_OK(EXTENSION(clMemFreeINTEL)(context, memory));
    EXPECT_EQ(query<cl_uint>(get, context, inside, CL_MEM_ALLOC_TYPE_INTEL),
              CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_EQ(EXTENSION(clMemFreeINTEL)(context, memory), CL_INVALID_VALUE);
  }
}

TEST_F(Pointers, UnifiedMemoryChecksItsProperties) {
  const std::array<cl_properties, 3> placed{CL_MEM_ALLOC_FLAGS_INTEL,
                                            CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  EXPECT_EQ(refusal_of(EXTENSION(clHostMemAllocINTEL), context, placed.data(), 16, 0),
            CL_INVALID_PROPERTY);
  EXPECT_EQ(refusal_of(EXTENSION(clHostMemAllocINTEL), context, nullptr, 16, 256),
            CL_INVALID_VALUE);
  EXPECT_EQ(refusal_of(EXTENSION(clHostMemAllocINTEL), context, nullptr, 0, 0),
            CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refusal_of(EXTENSION(clDeviceMemAllocINTEL), context, nullptr, nullptr, 16, 0),
            CL_INVALID_DEVICE);

  void* const memory =
      EXTENSION(clSharedMemAllocINTEL)(context, nullptr, placed.data(), 16, 0, nullptr);
  EXPECT_EQ(query<cl_bitfield>(EXTENSION(clGetMemAllocInfoINTEL), context, memory,
                               CL_MEM_ALLOC_FLAGS_INTEL),
            placed[1]);
  EXPECT_OK(EXTENSION(clMemFreeINTEL)(context, memory));
}

TEST_F(Pointers, ABlockingFreeWaitsForEveryQueue) {
  void* const memory = EXTENSION(clDeviceMemAllocINTEL)(context, device, nullptr, 16, 0, nullptr);
  cl_command_queue other = make_queue(0);
  cl_event gate = user_event();
  const cl_int seven = 7;
  Ints seen(4);
  EXPECT_OK(EXTENSION(clEnqueueMemFillINTEL)(other, memory, &seven, 4, 16, 1, &gate, nullptr));
  EXPECT_OK(EXTENSION(clEnqueueMemcpyINTEL)(other, CL_FALSE, seen.data(), memory, 16, 0, nullptr,
                                            nullptr));

  const std::jthread opener([=] { clSetUserEventStatus(gate, CL_COMPLETE); });
  EXPECT_OK(EXTENSION(clMemBlockingFreeINTEL)(context, memory));

  EXPECT_THAT(seen, Each(7));
}

}  // namespace
}  // namespace weft::test
