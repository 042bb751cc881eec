// Runs with every device in sight, and WEFT_CPU_DEVICES=3.

#include <array>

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

/// A context of the first device, which is a GPU if there is one, and the last.
class TwoDevices : public OpenCl {
 protected:
  void SetUp() override {
    OpenCl::SetUp();
    std::array<cl_device_id, 16> all{};
    cl_uint count = 0;
    ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), &count));
    devices = {all.front(), all.at(count - 1)};
    context = keep(clCreateContext(nullptr, 2, devices.data(), nullptr, nullptr, nullptr),
                   clReleaseContext);
  }

  void move_to(cl_device_id next) {
    EXPECT_OK(clFinish(queue));
    device = next;
    queue = make_queue(0);
  }

  std::array<cl_device_id, 2> devices{};
};

TEST_F(TwoDevices, HaveDifferentUuids) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  EXPECT_NE(query<Uuid>(clGetDeviceInfo, devices[0], CL_DEVICE_UUID_KHR),
            query<Uuid>(clGetDeviceInfo, devices[1], CL_DEVICE_UUID_KHR));
  EXPECT_EQ(query<Uuid>(clGetDeviceInfo, devices[0], CL_DRIVER_UUID_KHR),
            query<Uuid>(clGetDeviceInfo, devices[1], CL_DRIVER_UUID_KHR));
}

TEST_F(TwoDevices, SeeABufferOnSharedMemoryAtItsOwnAddress) {
  auto* const memory = static_cast<cl_ulong*>(clSVMAlloc(context, 0, sizeof(cl_ulong), 0));
  cl_mem buffer = make_buffer(sizeof(cl_ulong), CL_MEM_USE_HOST_PTR, memory);
  cl_kernel kernel = kernel_of(build("kernel void k(global ulong* at) { *at = (ulong)at; }"));
  EXPECT_EQ(query<cl_bool>(clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER), CL_TRUE);

  for (cl_device_id each : devices) {
    move_to(each);
    *memory = 0;
    EXPECT_OK(launch(kernel, 1, 0, buffer));
    EXPECT_OK(clFinish(queue));
    EXPECT_EQ(*memory, reinterpret_cast<cl_ulong>(memory));
  }
  clSVMFree(context, memory);
}

TEST_F(TwoDevices, AContentSizeIsReadAfterTheCommandsThatComeFirst) {
  cl_program program = build(R"(
    kernel void count(global ulong* size) {
      for (volatile int delay = 0; delay < 1 << 22; ++delay) {}
      *size = 8;
    }
    kernel void add(global int* in, global int* out) { *out = in[0] + in[1]; })");
  move_to(devices[0]);
  cl_mem size = buffer_of<cl_ulong>({0});
  cl_mem values = upload({1000, 2000});
  cl_mem sum = make_buffer(sizeof(cl_int));
  ASSERT_OK(look_up<cl_int (*)(cl_mem, cl_mem)>("clSetContentSizeBufferPoCL")(values, size));

  EXPECT_OK(launch(kernel_of(program, "count"), 1, 0, size));
  EXPECT_OK(launch(kernel_of(program, "add"), 1, 0, values, sum));

  EXPECT_THAT(download(sum), ElementsAre(3000));
}

TEST_F(TwoDevices, ExchangeOnlyWhatAContentSizeCovers) {
  const auto set_size = look_up<cl_int (*)(cl_mem, cl_mem)>("clSetContentSizeBufferPoCL");
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global ulong* size, global int* out, int value, int used) {
      out[get_global_id(0)] = value;
      *size = used * sizeof(int);
    })"));
  cl_mem size = make_buffer(sizeof(cl_ulong));
  cl_mem buffer = make_buffer(4 * sizeof(cl_int));
  EXPECT_EQ(set_size(buffer, make_buffer(4)), CL_INVALID_VALUE);
  EXPECT_EQ(set_size(buffer, nullptr), CL_INVALID_MEM_OBJECT);
  ASSERT_OK(set_size(buffer, size));

  move_to(devices[1]);
  EXPECT_OK(launch(kernel, 4, 0, size, buffer, 1, 4));
  move_to(devices[0]);
  EXPECT_OK(launch(kernel, 4, 0, size, buffer, 2, 3));
  move_to(devices[1]);

  EXPECT_THAT(download(buffer), ElementsAre(2, 2, 2, 1));
  EXPECT_THAT(download<cl_ulong>(size), ElementsAre(12));
}

}  // namespace
}  // namespace weft::test
