#include <array>
#include <atomic>
#include <thread>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Older headers give the functions that record commands other parameters.
template <class... Own>
using Record = cl_int (*)(cl_command_buffer_khr, cl_command_queue, const cl_properties*, Own...,
                          cl_uint, const cl_uint*, cl_uint*, void**);

class CommandBuffers : public OpenCl {
 protected:
  using Points = std::vector<cl_uint>;
  using Plain = cl_int (*)(cl_command_buffer_khr);

  void SetUp() override {
    OpenCl::SetUp();
    append_ = kernel_of(build("kernel void k(global int* n, int digit) { *n = *n * 10 + digit; }"));
    begin_for(queue);
  }

  void begin_for(cl_command_queue on) {
    buffer = keep(
        look_up<clCreateCommandBufferKHR_fn>("clCreateCommandBufferKHR")(1, &on, nullptr, nullptr),
        look_up<Plain>("clReleaseCommandBufferKHR"));
  }

  /// Leaves the result in `code`, and returns the sync point.
  template <class... Own>
  cl_uint record(const char* name, const Points& after, std::type_identity_t<Own>... own) {
    cl_uint point = 0;
    code = look_up<Record<Own...>>(name)(buffer, nullptr, nullptr, own..., after.size(),
                                         after.empty() ? nullptr : after.data(), &point, nullptr);
    return point;
  }

  cl_uint append(cl_mem number, cl_int digit, const Points& after = {}) {
    const std::size_t one = 1;
    EXPECT_OK(clSetKernelArg(append_, 0, sizeof number, static_cast<const void*>(&number)));
    EXPECT_OK(clSetKernelArg(append_, 1, sizeof digit, &digit));
    return record<cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*>(
        "clCommandNDRangeKernelKHR", after, append_, 1, nullptr, &one, nullptr);
  }

  cl_int finalise() { return look_up<Plain>("clFinalizeCommandBufferKHR")(buffer); }

  cl_int run(cl_event gate = nullptr, cl_event* end = nullptr) {
    return look_up<clEnqueueCommandBufferKHR_fn>("clEnqueueCommandBufferKHR")(
        1, &queue, buffer, gate != nullptr ? 1 : 0, gate != nullptr ? &gate : nullptr, end);
  }

  cl_command_buffer_khr buffer = nullptr;
  cl_int code = CL_SUCCESS;

 private:
  cl_kernel append_ = nullptr;
};

TEST_F(CommandBuffers, RunInOrderWithTheArgumentsOfTheirRecording) {
  cl_mem number = upload({0});
  append(number, 1);
  append(number, 2);
  EXPECT_OK(finalise());
  EXPECT_THAT(download(number), ElementsAre(0));

  EXPECT_OK(run());
  EXPECT_OK(run());

  EXPECT_THAT(download(number), ElementsAre(1212));
}

TEST_F(CommandBuffers, OutOfOrderTheyKeepToSyncPointsAndBarriers) {
  begin_for(make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  cl_mem left = upload({0});
  cl_mem right = upload({0});
  append(left, 3, {append(left, 2, {append(left, 1)})});
  append(right, 4);
  record<>("clCommandBarrierWithWaitListKHR", {});
  const cl_uint copied = record<cl_mem, cl_mem, size_t, size_t, size_t>("clCommandCopyBufferKHR",
                                                                        {}, left, right, 0, 0, 4);
  record<>("clCommandBarrierWithWaitListKHR", {copied});
  append(right, 5);
  EXPECT_OK(finalise());

  EXPECT_OK(run());

  EXPECT_THAT(download(right), ElementsAre(1235));
}

TEST_F(CommandBuffers, FillAndCopyBuffersAndSharedMemory) {
  const cl_int seven = 7;
  cl_mem values = upload({1, 2, 3, 4});
  auto* const shared =
      static_cast<cl_int*>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0));
  const std::array<size_t, 3> from{0, 0, 0};
  const std::array<size_t, 3> to{4, 0, 0};
  const std::array<size_t, 3> column{4, 2, 1};
  record<cl_mem, const void*, size_t, size_t, size_t>("clCommandFillBufferKHR", {}, values, &seven,
                                                      4, 0, 4);
  record<cl_mem, cl_mem, const size_t*, const size_t*, const size_t*, size_t, size_t, size_t,
         size_t>("clCommandCopyBufferRectKHR", {}, values, values, from.data(), to.data(),
                 column.data(), 8, 0, 8, 0);
  record<void*, const void*, size_t, size_t>("clCommandSVMMemFillKHR", {}, shared, &seven, 4, 4);
  record<void*, const void*, size_t>("clCommandSVMMemcpyKHR", {}, shared + 1, shared, 4);
  EXPECT_OK(finalise());

  EXPECT_OK(run());

  EXPECT_THAT(download(values), ElementsAre(7, 7, 3, 3));
  EXPECT_EQ(shared[1], 7);
  clSVMFree(context, shared);
}

TEST_F(CommandBuffers, WaitForEventsAndEndAsOneCommand) {
  cl_mem number = upload({0});
  append(number, 1);
  EXPECT_OK(finalise());
  cl_event gate = user_event();
  cl_event* const end = new_event();

  EXPECT_OK(run(gate, end));
  EXPECT_EQ(query<cl_command_type>(clGetEventInfo, *end, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_COMMAND_BUFFER_KHR);
  EXPECT_EQ(query<cl_int>(clGetEventInfo, *end, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_QUEUED);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clWaitForEvents(1, end));

  EXPECT_THAT(download(number), ElementsAre(1));
}

TEST_F(CommandBuffers, TheirProfileStartsBeforeTheirFirstCommand) {
  WEFT_ONLY_ON_CPU("the kernel waits for the host");
  queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
  begin_for(queue);
  cl_kernel spin =
      kernel_of(build("kernel void k(volatile global atomic_int* at) { atomic_store(at, 1); while "
                      "(atomic_load(at) != 2) {} }",
                      "-cl-std=CL3.0"));
  auto* const state = static_cast<int*>(
      clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof(int), 0));
  std::atomic_ref shared(*state);
  shared = 0;
  const std::size_t one = 1;
  EXPECT_OK(clSetKernelArgSVMPointer(spin, 0, state));
  record<cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*>(
      "clCommandNDRangeKernelKHR", {}, spin, 1, nullptr, &one, nullptr);
  EXPECT_OK(finalise());
  cl_event* const end = new_event();

  EXPECT_OK(run(nullptr, end));
  EXPECT_OK(clFlush(queue));
  while (shared != 1) {
    std::this_thread::yield();
  }
  cl_ulong meanwhile = 0;
  EXPECT_OK(clGetHostTimer(device, &meanwhile));
  shared = 2;
  EXPECT_OK(clFinish(queue));

  EXPECT_LE(query<cl_ulong>(clGetEventProfilingInfo, *end, CL_PROFILING_COMMAND_START), meanwhile);
  EXPECT_GE(query<cl_ulong>(clGetEventProfilingInfo, *end, CL_PROFILING_COMMAND_END), meanwhile);
  clSVMFree(context, state);
}

TEST_F(CommandBuffers, ARefusedCommandLeavesNoTrace) {
  cl_mem number = upload({0});
  append(number, 1, {99});
  EXPECT_EQ(code, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EXPECT_THAT(last_error(), HasSubstr("99 is not a sync point"));
  EXPECT_EQ(run(), CL_INVALID_OPERATION);
  EXPECT_THAT(last_error(), HasSubstr("has not been finalised"));

  EXPECT_OK(finalise());
  EXPECT_EQ(finalise(), CL_INVALID_OPERATION);
  append(number, 2);
  EXPECT_EQ(code, CL_INVALID_OPERATION);

  EXPECT_OK(run());
  EXPECT_THAT(download(number), ElementsAre(0));
}

}  // namespace
}  // namespace weft::test
