#include "api/opencl/fixture.hpp"
#include "core/check/order/witness.hpp"

namespace weft::test {
namespace {

class OpenClOrder : public OpenCl {
 protected:
  static constexpr std::size_t count = 4096;

  void SetUp() override {
    OpenCl::SetUp();
    other = make_queue(CL_QUEUE_PROFILING_ENABLE);
    buffer = upload(Ints(count));
  }
  void TearDown() override {
    EXPECT_EQ(witness.faults(), 0);
    OpenCl::TearDown();
  }

  cl_event write(cl_command_queue on) {
    const cl_int value = 1;
    cl_event* const event = new_event();
    EXPECT_OK(clEnqueueFillBuffer(on, buffer, &value, sizeof value, 0, count * sizeof value, 0,
                                  nullptr, event));
    witness.let_all_end();
    return *event;
  }

  cl_command_queue other = nullptr;
  cl_mem buffer = nullptr;
};

TEST_F(OpenClOrder, EachWayOfSeeingAnEndIsAnOrder) {
  const std::vector<std::function<void(cl_event)>> ways{
      [&](cl_event) { clFinish(other); }, [&](cl_event event) { clWaitForEvents(1, &event); },
      [&](cl_event event) { clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr); },
      [](cl_event event) {
        while (query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0) {
        }
      },
      [](cl_event event) {
        std::atomic<bool> is_called = false;
        const auto tell = [](cl_event, cl_int, void* flag) {
          *static_cast<std::atomic<bool>*>(flag) = true;
        };
        clSetEventCallback(event, CL_COMPLETE, tell, &is_called);
        EXPECT_TRUE(eventually([&] { return is_called.load(); }));
      }};
  for (std::size_t index = 0; index < ways.size(); ++index) {
    ways[index](write(other));
    write(queue);
    EXPECT_EQ(witness.faults(), 0) << "way " << index;
    clFinish(queue);
  }
}

TEST_F(OpenClOrder, AFlushIsNoOrderForAMap) {
  write(other);
  clFlush(other);
  void* const mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr, nullptr);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(OpenClOrder, AQueueThatIsOutOfOrderNeedsABarrier) {
  cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  write(unordered);
  clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr);
  write(unordered);
  EXPECT_EQ(witness.faults(), 0);
  write(unordered);
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(OpenClOrder, KernelsMayShareABufferButNotItsElements) {
  cl_kernel kernel = kernel_of(build(R"(kernel void k(global int* out, int first) {
    out[2 * get_global_id(0) + first] = 1;
  })"));
  EXPECT_OK(launch(kernel, count / 2, 0, buffer, 0));
  std::swap(queue, other);
  EXPECT_OK(launch(kernel, count / 2, 0, buffer, 1));
  EXPECT_EQ(witness.faults(), 0);

  EXPECT_OK(launch(kernel, 1, 0, buffer, 100));
  const std::vector<check::Finding> findings = witness.findings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].deed.kernel, "k");
  EXPECT_EQ(findings[0].deed.line, 2);
  EXPECT_THAT(findings[0].detail, testing::StartsWith("at offset 400."));
}

}  // namespace
}  // namespace weft::test
