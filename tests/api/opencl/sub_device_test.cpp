#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

class SubDevices : public OpenCl {
 protected:
  void SetUp() override {
    OpenCl::SetUp();
    if (query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) == 0) {
      GTEST_SKIP() << "only a CPU with several cores can be divided";
    }
  }

  cl_int divide(std::vector<cl_device_partition_property> how, cl_device_id* part = nullptr) {
    how.insert(how.end(), {0, 0});
    return clCreateSubDevices(device, how.data(), 1, part, nullptr);
  }
};

TEST_F(SubDevices, APartRunsItsParentsKernelsOnNoMoreThanItsShare) {
  cl_device_id part = nullptr;
  ASSERT_OK(divide({CL_DEVICE_PARTITION_BY_COUNTS, 1}, &part));
  keep(part, clReleaseDevice);
  EXPECT_EQ(query<cl_uint>(clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  EXPECT_EQ(query<cl_device_id>(clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE), device);

  cl_kernel kernel = kernel_of(build(R"(
      kernel void k(global int* running, global int* most) {
        if (get_local_id(0) == 0) atomic_max(most, atomic_inc(running) + 1);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) atomic_dec(running);
      })"));
  queue = keep(clCreateCommandQueue(context, part, 0, nullptr), clReleaseCommandQueue);
  cl_mem most = upload({0});
  EXPECT_OK(launch(kernel, 1 << 24, 64, upload({0}), most));
  EXPECT_EQ(download(most).front(), 1);
}

TEST_F(SubDevices, ADivisionThatCannotBeIsRefused) {
  EXPECT_EQ(divide({CL_DEVICE_PARTITION_EQUALLY, 1 << 20}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(divide({CL_DEVICE_PARTITION_BY_COUNTS, 1, 1 << 20}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(divide({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA}),
            CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test
