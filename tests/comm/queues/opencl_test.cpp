// What is particular to OpenCL: wait lists, events and contexts.

#include "comm/queues/opencl_queue.hpp"

namespace weft::test {
namespace {

using comm::Fault;

template <class T>
T ask(cl_event event, cl_event_info name) {
  T value{};
  EXPECT_EQ(clGetEventInfo(event, name, sizeof value, static_cast<void*>(&value), nullptr),
            CL_SUCCESS);
  return value;
}

class OutOfOrder : public testing::Test {
 protected:
  void TearDown() override { std::ranges::for_each(events_, clReleaseEvent); }

  cl_event keep(cl_event event) { return events_.emplace_back(event); }

  cl_event launch(const char* name, Array array, int argument, cl_event after) {
    cl_event event = nullptr;
    cl.launch(name, array, argument, {&after, 1}, &event);
    return keep(event);
  }

  OpenClQueue cl{0, false};
  Array out = cl.allocate(4);
  Array in = cl.allocate(4);

 private:
  std::vector<cl_event> events_;
};

TEST_F(OutOfOrder, EventsAloneOrderMessagesAndKernels) {
  cl_event gate = keep(clCreateUserEvent(OpenClQueue::context(), nullptr));
  cl_event received = keep(world().receive(in, left(), 0, cl.queue).opencl());
  cl_event added = launch("add", in, 1, received);
  cl_event counted = launch("count_from", out, 10 * rank(), gate);
  cl_event sent = keep(world().send(out, right(), 0, {cl.queue, {&counted, 1}}).opencl());
  EXPECT_EQ(ask<cl_int>(sent, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_QUEUED);

  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);

  // A program that only ever asks must get there too.
  while (ask<cl_int>(added, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) {
    std::this_thread::yield();
  }
  EXPECT_EQ(cl.download(in), counted_from((10 * left()) + 1, 4));
  EXPECT_EQ(ask<cl_command_type>(sent, CL_EVENT_COMMAND_TYPE), CL_COMMAND_NATIVE_KERNEL);
  EXPECT_EQ(ask<cl_command_queue>(sent, CL_EVENT_COMMAND_QUEUE), cl.queue);
}

TEST_F(OutOfOrder, AFailureShowsInEventsAndIsExplainedToTheContext) {
  world().send(out, right(), 0, cl.queue);
  cl_event cut = keep(world().receive(in.part(0, 1), left(), 0, cl.queue).opencl());
  cl_event skipped = launch("add", in, 1, cut);

  EXPECT_EQ(clWaitForEvents(1, &skipped), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(ask<cl_int>(cut, CL_EVENT_COMMAND_EXECUTION_STATUS), 0);
  EXPECT_FALSE(cl.finish());

  EXPECT_THAT(OpenClQueue::last_error(), testing::HasSubstr("rank " + std::to_string(left())));
  EXPECT_THAT(cl.download(in), testing::Each(0));
}

TEST(WindowOfABuffer, IsMappedAfreshAfterEachNotice) {
  OpenClQueue cl(staged_device(), true);
  const Array array = cl.allocate(1);
  comm::Window<int> window = cl.expose(array);
  for (int round = 1; round <= 3; ++round) {
    window.put(comm::one(round), right(), 0, comm::Notice{}).wait();
    window.wait(left(), comm::Notice{}, cl.queue);
    void* const mapped = clEnqueueMapBuffer(cl.queue, array.buffer, CL_TRUE, CL_MAP_READ, 0,
                                            sizeof(int), 0, nullptr, nullptr, nullptr);
    EXPECT_EQ(*static_cast<int*>(mapped), round);
    clEnqueueUnmapMemObject(cl.queue, array.buffer, mapped, 0, nullptr, nullptr);
    world().barrier(cl.queue).wait();
  }
}

TEST_F(OutOfOrder, HandlesOfOtherPlatformsAndContextsAreRefused) {
  cl_context other =
      clCreateContextFromType(nullptr, CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr, nullptr);
  cl_event event = keep(clCreateUserEvent(other, nullptr));
  const comm::BufferSpan<int> buffer{clCreateBuffer(other, 0, 4, nullptr, nullptr), 0, 1};
  void* foreign_queue[4]{};

  EXPECT_THAT([&] { world().send(buffer, right(), 0, cl.queue); },
              fails_with(Fault::invalid_argument, "another context"));
  EXPECT_THAT([&] { world().barrier({cl.queue, {&event, 1}}); },
              fails_with(Fault::invalid_argument, "another context"));
  EXPECT_THAT([&] { world().barrier(reinterpret_cast<cl_command_queue>(foreign_queue)); },
              fails_with(Fault::invalid_argument, "other OpenCL platforms"));

  clReleaseMemObject(buffer.buffer);
  clReleaseContext(other);
}

}  // namespace
}  // namespace weft::test
