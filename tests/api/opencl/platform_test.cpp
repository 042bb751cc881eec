#include "api/opencl/fixture.hpp"

// After the fixture, which chooses the version.
#include <CL/cl_icd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <future>

namespace weft::test {
namespace {

using testing::HasSubstr;
using Platform = OpenCl;

TEST_F(Platform, AnswersEveryDeviceQueryOfOpenCl3) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
       ++name) {
    const bool is_reserved = name == 0x105F;
    std::size_t size = 0;
    EXPECT_EQ(clGetDeviceInfo(device, name, 0, nullptr, &size),
              is_reserved ? CL_INVALID_VALUE : CL_SUCCESS)
        << std::hex << name;
  }
  constexpr cl_device_fp_config roundings = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  EXPECT_EQ(query<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG) & roundings,
            roundings);
  EXPECT_THAT(query_text(clGetDeviceInfo, device, CL_DEVICE_VERSION),
              testing::StartsWith("OpenCL 3.0 "));
  EXPECT_THAT(query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), HasSubstr("cl_khr_fp64"));
}

TEST_F(Platform, RefusesAnAnswerThatDoesNotFit) {
  char letter = '?';
  EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_PROFILE, 1, &letter, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(letter, '?');
}

TEST_F(Platform, FindsDevicesByType) {
  cl_uint count = 7;
  EXPECT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 0, nullptr, &count));
  EXPECT_EQ(count, 1);
  cl_device_id first = nullptr;
  EXPECT_OK(clGetDeviceIDs(platform, on_cpu() ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &first,
                           nullptr));
  EXPECT_EQ(first, device);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(clGetDeviceIDs(platform, 1 << 20, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
}

TEST_F(Platform, LeavesNoEntryPointEmptyButDirect3Ds) {
  const auto& table = **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  std::array<void*, sizeof table / sizeof(void*)> entries{};
  std::memcpy(static_cast<void*>(entries.data()), &table, sizeof table);

  constexpr int d3d10_d3d11_and_dx9 = 6 + 6 + 4;
  EXPECT_EQ(std::ranges::count(entries, nullptr), d3d10_d3d11_and_dx9);
}

TEST_F(Platform, NamesTheFeaturesThatItLacks) {
  EXPECT_EQ(query<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT), CL_FALSE);
  EXPECT_EQ(refusal_of(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(last_error(), "clCreatePipe returns CL_INVALID_OPERATION: Weft does not support pipes");
}

TEST_F(Platform, AQueueTakesOneOfThreePriorities) {
  std::array<cl_queue_properties, 3> list{CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR, 0};
  queue = keep(clCreateCommandQueueWithProperties(context, device, list.data(), nullptr),
               clReleaseCommandQueue);
  EXPECT_EQ(output_of(build(squares), 3), (Ints{0, 1, 4}));

  list[1] |= CL_QUEUE_PRIORITY_LOW_KHR;
  EXPECT_EQ(refusal_of(clCreateCommandQueueWithProperties, context, device, list.data()),
            CL_INVALID_VALUE);
  EXPECT_THAT(last_error(), HasSubstr("0x5 is not a priority"));
}

TEST_F(Platform, ChecksThePropertiesOfContextsAndQueues) {
  const auto own = reinterpret_cast<cl_context_properties>(platform);
  const std::array<cl_context_properties, 5> twice{CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM,
                                                   own, 0};
  EXPECT_EQ(refusal_of(clCreateContext, twice.data(), 1, &device, nullptr, nullptr),
            CL_INVALID_PROPERTY);

  using List = std::array<cl_queue_properties, 3>;
  List list{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT_EQ(refusal_of(clCreateCommandQueueWithProperties, context, device, list.data()),
            CL_INVALID_QUEUE_PROPERTIES);

  list[1] = CL_QUEUE_PROFILING_ENABLE;
  cl_command_queue made =
      keep(clCreateCommandQueueWithProperties(context, device, list.data(), nullptr),
           clReleaseCommandQueue);
  EXPECT_EQ(query<List>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY), list);
}

TEST_F(Platform, AContextLivesUntilItsLastObjectGoes) {
  cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(own, 0, 4, nullptr, nullptr);
  std::string calls;
  clSetContextDestructorCallback(
      own, [](cl_context, void* text) { *static_cast<std::string*>(text) += "first"; }, &calls);
  clSetContextDestructorCallback(
      own, [](cl_context, void* text) { *static_cast<std::string*>(text) += "second "; }, &calls);

  EXPECT_OK(clReleaseContext(own));
  EXPECT_EQ(clReleaseContext(own), CL_INVALID_CONTEXT);
  EXPECT_EQ(calls, "");

  EXPECT_OK(clReleaseMemObject(buffer));
  EXPECT_EQ(calls, "second first");
}

TEST_F(Platform, AContextOutlivesTheCallbackOfABufferInUse) {
  cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue line = clCreateCommandQueueWithProperties(own, device, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(own, 0, 4, nullptr, nullptr);
  static std::atomic<bool> buffer_is_gone = false;
  static std::promise<bool> buffer_went_first;
  clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { buffer_is_gone = true; }, nullptr);
  clSetContextDestructorCallback(
      own, [](cl_context, void*) { buffer_went_first.set_value(buffer_is_gone); }, nullptr);
  const cl_int pattern = 0;
  EXPECT_OK(clEnqueueFillBuffer(line, buffer, &pattern, 4, 0, 4, 0, nullptr, nullptr));

  clReleaseMemObject(buffer);
  clReleaseCommandQueue(line);
  clReleaseContext(own);

  EXPECT_TRUE(buffer_went_first.get_future().get());
}

TEST_F(Platform, RefusesStaleMistypedAndForeignHandles) {
  cl_mem released = clCreateBuffer(context, 0, 4, nullptr, nullptr);
  EXPECT_OK(clReleaseMemObject(released));
  EXPECT_EQ(clReleaseMemObject(released), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(context)), CL_INVALID_COMMAND_QUEUE);

  auto* const wild = reinterpret_cast<cl_event>(42);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &wild, nullptr), CL_INVALID_EVENT_WAIT_LIST);

  cl_context other =
      keep(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
  cl_event foreign = keep(clCreateUserEvent(other, nullptr), clReleaseEvent);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &foreign, nullptr), CL_INVALID_CONTEXT);
}

}  // namespace
}  // namespace weft::test
