#include "comm/queues/opencl_queue.hpp"

#include <array>

namespace weft::test {
namespace {

const char* source = R"(
kernel void count_from(global int* values, int first) {
  values[get_global_id(0)] = first + get_global_id(0) - get_global_offset(0);
}
kernel void add(global int* values, int amount) { values[get_global_id(0)] += amount; })";

struct Platform {
  Platform() {
    cl_platform_id platform = nullptr;
    cl_uint count = 0;
    EXPECT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), &count),
              CL_SUCCESS);
    const auto keep = [](const char* message, const void*, std::size_t, void* text) {
      *static_cast<std::string*>(text) = message;
    };
    context = clCreateContext(nullptr, count, devices.data(), keep, &last_error, nullptr);
    program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  }

  static const Platform& instance() {
    static Platform platform;
    return platform;
  }

  std::array<cl_device_id, 2> devices{};
  cl_context context = nullptr;
  cl_program program = nullptr;
  std::string last_error;
};

}  // namespace

OpenClQueue::OpenClQueue(int ordinal, bool in_order)
    : queue(clCreateCommandQueue(context(), Platform::instance().devices.at(ordinal),
                                 in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr)),
      in_order_(in_order) {}

OpenClQueue::~OpenClQueue() {
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
  EXPECT_EQ(clReleaseCommandQueue(queue), CL_SUCCESS);
  std::ranges::for_each(buffers_, clReleaseMemObject);
}

cl_context OpenClQueue::context() { return Platform::instance().context; }

const std::string& OpenClQueue::last_error() { return Platform::instance().last_error; }

void OpenClQueue::keep_order() const {
  if (!in_order_) {
    EXPECT_EQ(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), CL_SUCCESS);
  }
}

comm::On OpenClQueue::on() {
  keep_order();
  return queue;
}

bool OpenClQueue::finish() {
  const cl_int code = clFinish(queue);
  EXPECT_THAT(code, testing::AnyOf(CL_SUCCESS, CL_OUT_OF_RESOURCES));
  return code == CL_SUCCESS;
}

Array OpenClQueue::allocate(std::size_t count) {
  Ints zeros(count);
  buffers_.push_back(
      clCreateBuffer(context(), CL_MEM_COPY_HOST_PTR, count * sizeof(int), zeros.data(), nullptr));
  return {.buffer = buffers_.back(), .count = count};
}

comm::Window<int> OpenClQueue::expose(Array array) {
  return {world(), {array.buffer, array.offset, array.count}, queue};
}

Ints OpenClQueue::download(Array array) {
  keep_order();
  Ints values(array.count);
  EXPECT_EQ(clEnqueueReadBuffer(queue, array.buffer, CL_TRUE, array.offset * sizeof(int),
                                array.count * sizeof(int), values.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  return values;
}

void OpenClQueue::count_from(Array array, int first) {
  keep_order();
  launch("count_from", array, first);
}

void OpenClQueue::add(Array array, int amount) {
  keep_order();
  launch("add", array, amount);
}

void OpenClQueue::launch(const char* name, Array array, int argument,
                         std::span<const cl_event> after, cl_event* event) const {
  cl_kernel kernel = clCreateKernel(Platform::instance().program, name, nullptr);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&array.buffer)),
            CL_SUCCESS);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof argument, &argument), CL_SUCCESS);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, &array.offset, &array.count, nullptr,
                                   after.size(), after.data(), event),
            CL_SUCCESS);
  clReleaseKernel(kernel);
}

}  // namespace weft::test
