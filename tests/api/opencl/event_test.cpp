#include <array>
#include <atomic>

#include "api/opencl/fixture.hpp"
#include "support/eventually.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Events : public OpenCl {
 protected:
  static cl_int status_of(cl_event event) {
    return query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  cl_event fill(cl_command_queue on, cl_mem buffer, cl_int value, cl_event after = nullptr) {
    cl_event* const event = new_event();
    EXPECT_OK(clEnqueueFillBuffer(on, buffer, &value, 4, 0, 4, after != nullptr ? 1 : 0,
                                  after != nullptr ? &after : nullptr, event));
    return *event;
  }

  static void store_status(cl_event /*event*/, cl_int status, void* target) {
    *static_cast<std::atomic<cl_int>*>(target) = status;
  }
};

TEST_F(Events, PollingAloneSeesACommandComplete) {
  cl_event event = fill(queue, upload({0}), 1);

  EXPECT_TRUE(eventually([&] { return status_of(event) == CL_COMPLETE; }));
  EXPECT_EQ(query<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_FILL_BUFFER);
}

TEST_F(Events, AFailedUserEventStopsItsCommandsAndNotTheQueue) {
  cl_mem buffer = upload({0});
  cl_event gate = user_event();
  cl_event event = fill(queue, buffer, 1, gate);
  std::atomic<cl_int> reported = CL_QUEUED;
  clSetEventCallback(event, CL_COMPLETE, store_status, &reported);
  EXPECT_EQ(status_of(event), CL_QUEUED);

  EXPECT_OK(clSetUserEventStatus(gate, -42));

  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(status_of(gate), -42);
  EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_TRUE(eventually([&] { return reported < 0; }));
  cl_int value = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 1, &gate, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THAT(download(buffer), ElementsAre(0));
}

TEST_F(Events, AMarkerWaitsWithoutBlockingAndABarrierBlocks) {
  cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = upload({0});
  cl_event gate = user_event();
  fill(unordered, buffer, 1, gate);
  cl_event* const marker = new_event();
  clEnqueueMarkerWithWaitList(unordered, 0, nullptr, marker);
  cl_event unblocked = fill(unordered, buffer, 2);
  clEnqueueBarrier(unordered);
  cl_event blocked = fill(unordered, buffer, 3);

  EXPECT_OK(clWaitForEvents(1, &unblocked));
  EXPECT_EQ(status_of(*marker), CL_QUEUED);
  EXPECT_EQ(status_of(blocked), CL_QUEUED);

  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(unordered);
  EXPECT_EQ(status_of(*marker), CL_COMPLETE);
  EXPECT_THAT(download(buffer), ElementsAre(3));
}

TEST_F(Events, ACallbackIsToldTheStatusThatItAskedFor) {
  cl_event event = fill(queue, upload({0}), 1);
  clFinish(queue);
  std::atomic<cl_int> reported = CL_QUEUED;

  EXPECT_OK(clSetEventCallback(event, CL_RUNNING, store_status, &reported));

  EXPECT_EQ(reported, CL_RUNNING);
  EXPECT_EQ(clSetEventCallback(event, CL_QUEUED, store_status, &reported), CL_INVALID_VALUE);
}

TEST_F(Events, CallbacksAloneCanDriveAChainOfCommands) {
  struct Chain {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event end;
    cl_int step = 0;

    static void advance(cl_event finished, cl_int /*status*/, void* self) {
      auto& chain = *static_cast<Chain*>(self);
      clReleaseEvent(finished);
      if (chain.step++ == 50) {
        clSetUserEventStatus(chain.end, CL_COMPLETE);
        return;
      }
      cl_event next = nullptr;
      clEnqueueFillBuffer(chain.queue, chain.buffer, &chain.step, 4, 0, 4, 0, nullptr, &next);
      clSetEventCallback(next, CL_COMPLETE, advance, self);
    }
  } chain{queue, upload({0}), user_event()};

  Chain::advance(clCreateUserEvent(context, nullptr), CL_COMPLETE, &chain);

  EXPECT_OK(clWaitForEvents(1, &chain.end));
  EXPECT_THAT(download(chain.buffer), ElementsAre(50));
}

TEST_F(Events, ProfilingTimesLieOnTheDevicesClock) {
  cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_event gate = user_event();
  std::array<cl_ulong, 7> times{};
  cl_ulong host_time = 0;
  const auto refusal = [&](cl_event event) {
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &host_time, nullptr);
  };

  clGetDeviceAndHostTimer(device, &times.front(), &host_time);
  cl_event event = fill(timed, upload({0}), 1, gate);
  EXPECT_EQ(refusal(event), CL_PROFILING_INFO_NOT_AVAILABLE);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(timed);
  clGetDeviceAndHostTimer(device, &times.back(), &host_time);

  for (cl_uint stage = 0; stage < 5; ++stage) {
    times.at(1 + stage) =
        query<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + stage);
  }
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_EQ(refusal(gate), CL_PROFILING_INFO_NOT_AVAILABLE);
  cl_event untimed = fill(queue, upload({0}), 1);
  clFinish(queue);
  EXPECT_EQ(refusal(untimed), CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(Events, CommandsOutliveEveryHandle) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source = squares;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, "k", nullptr);
  cl_mem buffer = clCreateBuffer(context, 0, 12, nullptr, nullptr);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  cl_event gate = user_event();
  const std::size_t items = 3;
  Ints result(items);
  cl_event* const read = new_event();
  clEnqueueNDRangeKernel(own, kernel, 1, nullptr, &items, nullptr, 1, &gate, nullptr);
  clEnqueueReadBuffer(own, buffer, CL_FALSE, 0, 12, result.data(), 0, nullptr, read);

  clReleaseProgram(program);
  clReleaseKernel(kernel);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(own);
  clSetUserEventStatus(gate, CL_COMPLETE);

  EXPECT_OK(clWaitForEvents(1, read));
  EXPECT_THAT(result, ElementsAre(0, 1, 4));
}

}  // namespace
}  // namespace weft::test
