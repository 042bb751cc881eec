// Runs with every device in sight, and WEFT_CPU_DEVICES=3.

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

TEST_F(OpenCl, ABufferFollowsAKernelFromDeviceToDevice) {
  cl_uint count = 0;
  ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count));
  ASSERT_EQ(count, 3);
  ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
  std::vector<cl_device_id> devices(count);
  ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
  // GPUs come first, so with one the buffer goes there and back.
  devices = {devices[0], devices[count - 2], devices[count - 1]};
  context =
      keep(clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, nullptr),
           clReleaseContext);
  cl_kernel kernel =
      kernel_of(build("kernel void k(global int* n, int digit) { int i = get_global_id(0); n[i] = "
                      "n[i] * 10 + digit; }"));
  Ints values{0, 9};
  cl_mem buffer = make_buffer(2 * sizeof(cl_int), CL_MEM_USE_HOST_PTR, values.data());

  for (const cl_int index : {1, 2, 0, 2}) {
    device = devices.at(index);
    queue = make_queue(0);
    EXPECT_OK(launch(kernel, 2, 0, buffer, index));
    EXPECT_OK(clFinish(queue));
  }

  void* const mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                                          2 * sizeof(cl_int), 0, nullptr, nullptr, nullptr);
  EXPECT_THAT(values, ElementsAre(1202, 91202));
  values[0] = 5;
  EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_OK(launch(kernel, 2, 0, buffer, 3));
  EXPECT_THAT(download(buffer), ElementsAre(53, 912023));
}

}  // namespace
}  // namespace weft::test
