// Runs with WEFT_CPU_DEVICES=3.

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

TEST_F(OpenCl, ABufferFollowsAKernelFromDeviceToDevice) {
  std::array<cl_device_id, 3> devices{};
  cl_uint count = 0;
  ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, devices.size(), devices.data(), &count));
  ASSERT_EQ(count, 3);
  context = keep(clCreateContext(nullptr, count, devices.data(), nullptr, nullptr, nullptr),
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
