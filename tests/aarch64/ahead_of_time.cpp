// Runs an image of kernels.cl and checks its results. It calls the platform as a loader would,
// since there is none for this architecture.
#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "api/opencl/cl.hpp"
#include "base/file.hpp"

namespace {

constexpr int rows = 1000;
constexpr int width = 37;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

class Platform {
 public:
  Platform() {
    const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
        clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR"));
    cl_platform_id platform = nullptr;
    require(list(1, &platform, nullptr) == CL_SUCCESS, "no platform");
    cl_ = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
    cl_->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device_, nullptr);
    context_ = cl_->clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
  }

  void load(const std::string& image) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(image.data());
    const std::size_t size = image.size();
    cl_program program =
        cl_->clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, nullptr);
    require(cl_->clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS,
            "the image does not load");
    kernel_ = cl_->clCreateKernel(program, "weigh", nullptr);
  }

  template <class T>
  cl_mem in_place(std::vector<T>& data) {
    return cl_->clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, data.size() * sizeof(T), data.data(),
                               nullptr);
  }

  template <class... Arguments>
  void launch(std::size_t items, std::size_t group, const Arguments&... arguments) {
    cl_uint index = 0;
    (cl_->clSetKernelArg(kernel_, index++, sizeof(Arguments), &arguments), ...);
    cl_command_queue queue = cl_->clCreateCommandQueue(context_, device_, 0, nullptr);
    require(cl_->clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &items, &group, 0, nullptr,
                                        nullptr) == CL_SUCCESS &&
                cl_->clFinish(queue) == CL_SUCCESS,
            "the launch fails");
  }

 private:
  const cl_icd_dispatch* cl_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_kernel kernel_ = nullptr;
};

void run(const std::string& image) {
  std::vector<float> matrix(std::size_t{rows} * width);
  std::vector<int> order(rows);
  for (int i = 0; i < rows * width; ++i) matrix[i] = static_cast<float>((i * 7 % 11) - 5);
  for (int row = 0; row < rows; ++row) order[row] = row * 13 % rows;
  std::vector<float> weights(rows);
  std::vector<int> total(1);

  Platform platform;
  platform.load(image);
  platform.launch(1024, 64, rows, width, platform.in_place(matrix), platform.in_place(order),
                  platform.in_place(weights), platform.in_place(total));

  int heavy = 0;
  for (int row = 0; row < rows; ++row) {
    const auto first = matrix.begin() + (std::ptrdiff_t{order[row]} * width);
    const double sum = std::accumulate(first, first + width, 0.0);
    require(std::abs(weights[row] - std::exp(sum / width)) < 1e-5, "a weight is wrong");
    heavy += sum > 0 ? 1 : 0;
  }
  require(total[0] == heavy, "the total is wrong");
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2, "usage: ahead_of_time IMAGE");
  run(weft::read_file(argv[1]));
  fmt::print("{} gives the right results\n", argv[1]);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
