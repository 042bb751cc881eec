// Checks the OpenCL form of each kernel on the same problem, and prints its time in milliseconds.
// Usage: opencl_kernels CLBENCH_CASES_DIR [--small]

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include "cases.cuh"
#include "measure.cuh"

namespace {

using ::check;

void check(cl_int code, const char* call) {
  if (code == CL_SUCCESS) return;
  std::fprintf(stderr, "%s gives %d\n", call, code);
  std::exit(EXIT_FAILURE);
}

class InOpenCl {
 public:
  explicit InOpenCl(std::string folder) : folder_(std::move(folder)) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    CHECK(clGetPlatformIDs(1, &platform, nullptr));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr));
    const auto tell = [](const char* message, const void*, std::size_t, void*) {
      std::fprintf(stderr, "%s\n", message);
    };
    context_ = clCreateContext(nullptr, 1, &device, tell, nullptr, nullptr);
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    queue_ = clCreateCommandQueueWithProperties(context_, device, timed, nullptr);
  }

  void operator()(const char* name, auto /*in_cuda*/, Shape shape, const auto&... values) {
    build(name);
    cl_uint index = 0;
    (set(index++, values), ...);
    if (shape.shared_bytes != 0) CHECK(clSetKernelArg(kernel_, index, shape.shared_bytes, nullptr));
    launch(shape, nullptr);
    const bool is_right = is_right_();
    report(name, median_of(timed_batches, [&] { return time_batch(shape); }), is_right);
    for (cl_mem buffer : std::exchange(buffers_, {})) clReleaseMemObject(buffer);
  }

 private:
  void build(const char* name) {
    std::stringstream file;
    file << std::ifstream(folder_ + "/" + name + ".cl").rdbuf();
    const std::string source = file.str();
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    kernel_ = clCreateKernel(program, name, nullptr);
  }

  template <class T>
  void set(cl_uint index, const T& value) {
    CHECK(clSetKernelArg(kernel_, index, sizeof value, &value));
  }

  template <class T>
  void set(cl_uint index, const std::vector<T>& values) {
    buffers_.push_back(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
                                      const_cast<T*>(values.data()), nullptr));
    set(index, buffers_.back());
  }

  template <class T>
  void set(cl_uint index, const Result<T>& result) {
    set(index, std::vector<T>(result.count));
    is_right_ = [this, buffer = buffers_.back(), &result] {
      std::vector<T> found(result.count);
      CHECK(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, found.size() * sizeof(T), found.data(),
                                0, nullptr, nullptr));
      return result.is_right(found);
    };
  }

  void launch(const Shape& shape, cl_event* event) {
    const std::size_t local[] = {shape.block.x, shape.block.y, shape.block.z};
    const std::size_t global[] = {local[0] * shape.grid.x, local[1] * shape.grid.y,
                                  local[2] * shape.grid.z};
    CHECK(clEnqueueNDRangeKernel(queue_, kernel_, 3, nullptr, global, local, 0, nullptr, event));
  }

  /// From the end of a leading run, as milliseconds_by_events does.
  double time_batch(const Shape& shape) {
    cl_event events[2] = {};
    launch(shape, &events[0]);
    for (int run = 1; run < runs_in_batch; ++run) launch(shape, nullptr);
    launch(shape, &events[1]);
    CHECK(clFinish(queue_));
    cl_ulong ends[2] = {};
    for (const int each : {0, 1}) {
      CHECK(clGetEventProfilingInfo(events[each], CL_PROFILING_COMMAND_END, sizeof(cl_ulong),
                                    &ends[each], nullptr));
      clReleaseEvent(events[each]);
    }
    return static_cast<double>(ends[1] - ends[0]) / 1e6 / runs_in_batch;
  }

  std::string folder_;
  cl_context context_;
  cl_command_queue queue_;
  cl_kernel kernel_ = nullptr;
  std::vector<cl_mem> buffers_;
  std::function<bool()> is_right_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: opencl_kernels CLBENCH_CASES_DIR [--small]\n", stderr);
    return 2;
  }
  run_every_case(InOpenCl(argv[1]), wants_small(argc, argv));
}
