#include <CL/cl.h>

#include <memory>
#include <vector>

#include "soak/cycles.hpp"

namespace weft::soak {
namespace {

constexpr const char* source = R"(
kernel void add(global int* values, int amount) {
  local int tile[64];
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[63 - get_local_id(0)] + amount;
})";

/// Calls a function that creates an object and takes the address of its status last.
template <class Object>
auto make(cl_int (*release)(Object*), auto create, auto... arguments) {
  cl_int status = CL_SUCCESS;
  std::unique_ptr<Object, decltype(release)> object(create(arguments..., &status), release);
  WEFT_CALL(status);
  return object;
}

cl_device_id first_device() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  WEFT_CALL(clGetPlatformIDs(1, &platform, nullptr));
  WEFT_CALL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  return device;
}

auto make_context(cl_device_id device) {
  return make(clReleaseContext, clCreateContext, nullptr, 1, &device, nullptr, nullptr);
}

auto build(cl_context context, const char* text, const char* options) {
  auto program = make(clReleaseProgram, clCreateProgramWithSource, context, 1, &text, nullptr);
  WEFT_CALL(clBuildProgram(program.get(), 0, nullptr, options, nullptr, nullptr));
  return program;
}

}  // namespace

void cycle_opencl(int seed) {
  const std::size_t items = items_for(seed);
  const std::size_t group = group_items;
  const std::size_t bytes = items * sizeof(int);
  cl_device_id device = first_device();
  const auto context = make_context(device);
  const cl_queue_properties kind =
      seed % 2 == 0 ? CL_QUEUE_PROFILING_ENABLE : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, kind, 0};
  const auto queue = make(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context.get(),
                          device, +properties);
  const auto program = build(context.get(), source, seed % 8 == 0 ? "-g" : "");
  auto kernel = make(clReleaseKernel, clCreateKernel, program.get(), "add");
  auto buffer = make(clReleaseMemObject, clCreateBuffer, context.get(), 0, bytes, nullptr);
  const cl_buffer_region all = {0, bytes};
  auto part = make(clReleaseMemObject, clCreateSubBuffer, buffer.get(), 0,
                   CL_BUFFER_CREATE_TYPE_REGION, &all);
  const auto gate = make(clReleaseEvent, clCreateUserEvent, context.get());

  cl_mem values = part.get();
  WEFT_CALL(clSetKernelArg(kernel.get(), 0, sizeof values, &values));
  WEFT_CALL(clSetKernelArg(kernel.get(), 1, sizeof seed, &seed));
  std::vector<int> results(items);
  cl_event opened = gate.get();
  cl_event filled = nullptr;
  cl_event added = nullptr;
  WEFT_CALL(
      clEnqueueFillBuffer(queue.get(), values, &seed, sizeof seed, 0, bytes, 1, &opened, &filled));
  WEFT_CALL(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &items, &group, 1,
                                   &filled, &added));
  WEFT_CALL(clSetEventCallback(added, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
  WEFT_CALL(clEnqueueReadBuffer(queue.get(), values, CL_FALSE, 0, bytes, results.data(), 1, &added,
                                nullptr));
  // These go while their commands still wait.
  WEFT_CALL(clReleaseEvent(filled));
  WEFT_CALL(clReleaseEvent(added));
  kernel.reset();
  buffer.reset();
  part.reset();

  const bool is_abandoned = seed % 7 == 0;
  WEFT_CALL(clSetUserEventStatus(opened, is_abandoned ? CL_OUT_OF_RESOURCES : CL_COMPLETE));
  const cl_int status = clFinish(queue.get());
  WEFT_REQUIRE(is_abandoned || (status == CL_SUCCESS && results.back() == 2 * seed));
}

void cycle_compiler() {
  build(make_context(first_device()).get(), "kernel void k(global char* c) { *c = *__TIME__; }",
        "");
}

}  // namespace weft::soak
