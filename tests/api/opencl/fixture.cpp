#include "api/opencl/fixture.hpp"

#include <memory>

namespace weft::test {

void OpenCl::SetUp() {
  ASSERT_OK(clGetPlatformIDs(1, &platform, nullptr));
  ASSERT_EQ(query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "Weft")
      << "OCL_ICD_VENDORS must name the build tree's vendors folder, as it does under ctest";
  ASSERT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr));
  const auto record = [](const char* message, const void*, std::size_t, void* self) {
    auto& test = *static_cast<OpenCl*>(self);
    const std::scoped_lock hold(test.mutex_);
    test.last_error_ = message;
  };
  context = keep(clCreateContext(nullptr, 1, &device, record, this, nullptr), clReleaseContext);
  queue = make_queue(0);
}

void OpenCl::TearDown() {
  if (queue != nullptr) {
    EXPECT_OK(clFinish(queue));
  }
  for (const auto& release : releases_) {  // Parents first, which must be harmless.
    release();
  }
}

bool OpenCl::on_cpu() const {
  return (query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

cl_event* OpenCl::new_event() {
  const auto event = std::make_shared<cl_event>();
  const std::scoped_lock hold(mutex_);
  releases_.emplace_back([event] { EXPECT_OK(clReleaseEvent(*event)); });
  return event.get();
}

cl_event OpenCl::user_event() { return keep(clCreateUserEvent(context, nullptr), clReleaseEvent); }

cl_command_queue OpenCl::make_queue(cl_command_queue_properties properties) {
  return keep(clCreateCommandQueue(context, device, properties, nullptr), clReleaseCommandQueue);
}

cl_mem OpenCl::make_buffer(std::size_t bytes, cl_mem_flags flags, void* pointer) {
  return keep(clCreateBuffer(context, flags, bytes, pointer, nullptr), clReleaseMemObject);
}

cl_mem OpenCl::upload(Ints values, cl_mem_flags flags) {
  return make_buffer(values.size() * sizeof(cl_int), flags | CL_MEM_COPY_HOST_PTR, values.data());
}

cl_mem OpenCl::sub_buffer(cl_mem parent, cl_buffer_region region, cl_mem_flags flags) {
  return keep(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
              clReleaseMemObject);
}

cl_program OpenCl::from_source(const std::string& source) {
  const char* text = source.c_str();
  return keep(clCreateProgramWithSource(context, 1, &text, nullptr, nullptr), clReleaseProgram);
}

cl_program OpenCl::from_binary(const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  return keep(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr),
              clReleaseProgram);
}

cl_program OpenCl::build(const std::string& source, const char* options) {
  cl_program program = from_source(source);
  EXPECT_OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr)) << log_of(program);
  return program;
}

std::string OpenCl::log_of(cl_program program) {
  return query_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

std::string OpenCl::binary_of(cl_program program) {
  std::string binary(query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '?');
  char* target = binary.data();
  EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, &target, nullptr));
  return binary;
}

cl_kernel OpenCl::kernel_of(cl_program program, const char* name) {
  return keep(clCreateKernel(program, name, nullptr), clReleaseKernel);
}

Ints OpenCl::output_of(cl_program program, std::size_t items, std::size_t group) {
  cl_mem out = upload(Ints(items, -1));
  EXPECT_OK(launch(kernel_of(program), items, group, out)) << last_error();
  return download(out);
}

std::string OpenCl::last_error() {
  const std::scoped_lock hold(mutex_);
  return last_error_;
}

void OpenCl::set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  EXPECT_OK(clSetKernelArg(kernel, index, size, value)) << "argument " << index;
}

}  // namespace weft::test
