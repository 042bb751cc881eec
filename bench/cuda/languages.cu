// Times the same kernels in CUDA, SYCL and OpenCL, on the same memory and with clbench's sizes.
// Usage: languages CLBENCH_CASES_DIR
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>

#include "kernels.cuh"
#include "sycl_kernels.hpp"
#include "timing.hpp"

namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

template <class T>
std::span<T> array(std::size_t count) {
  T* data = nullptr;
  require(cudaMallocManaged(&data, count * sizeof(T)) == cudaSuccess, "out of memory");
  std::fill_n(data, count, T{});
  return {data, count};
}

template <class T>
std::span<T> random_array(std::size_t count, double least, double most) {
  static std::mt19937 random(1);
  const std::span<T> values = array<T>(count);
  std::ranges::generate(values,
                        [&] { return std::uniform_real_distribution(least, most)(random); });
  return values;
}

unsigned blocks_for(unsigned items, unsigned block) { return (items + block - 1) / block; }

struct Shape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
};

class Comparison {
 public:
  explicit Comparison(std::string folder) : folder_(std::move(folder)) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    require(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS, "there is no OpenCL platform");
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue_ = clCreateCommandQueueWithProperties(context_, device, nullptr, nullptr);
  }

  /// `result` is one of the arguments, and starts as zeros.
  template <class T, class... Parameters, class... Arguments>
  void run(const std::string& name, void (*kernel)(Parameters...), auto sycl_kernel, Shape shape, std::span<T> result,
           Arguments... arguments) {
    cl_kernel twin = build(name);
    cl_uint index = 0;
    (set(twin, index++, arguments), ...);
    if (shape.shared_bytes != 0) clSetKernelArg(twin, index, shape.shared_bytes, nullptr);
    const std::size_t local[] = {shape.block.x, shape.block.y, shape.block.z};
    const std::size_t global[] = {local[0] * shape.grid.x, local[1] * shape.grid.y,
                                  local[2] * shape.grid.z};

    const auto in_cuda = [&] {
      kernel<<<shape.grid, shape.block, shape.shared_bytes>>>(pass<Parameters>(arguments)...);
      require(cudaDeviceSynchronize() == cudaSuccess, name + " failed in CUDA");
    };
    const auto in_opencl = [&] {
      require(clEnqueueNDRangeKernel(queue_, twin, 3, nullptr, global, local, 0, nullptr,
                                     nullptr) == CL_SUCCESS &&
                  clFinish(queue_) == CL_SUCCESS,
              name + " failed in OpenCL");
    };
    const auto with_sycl = [&] {
      sycl_kernel({std::to_array(global), std::to_array(local)}, pass<Parameters>(arguments)...);
    };
    in_opencl();
    const std::vector<T> expected(result.begin(), result.end());
    const auto report = [&](const char* language, auto job) {
      std::ranges::fill(result, T{});
      job();
      require(agree<T>(result, expected), name + " gives different results in " + language);
      const auto [own, opencl] = time_in_turns(job, in_opencl);
      std::printf("%-14s %-8s %6.2f %11.2f %7.2f\n", name.c_str(), language, own, opencl,
                  own / opencl);
    };
    report("CUDA", in_cuda);
    report("SYCL", with_sycl);
  }

 private:
  /// The languages may round differently, which moves a few points on the edge of a fractal.
  template <class T>
  static bool agree(std::span<const T> found, std::span<const T> expected) {
    std::size_t differences = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double wanted = expected[i];
      differences += !(std::abs(found[i] - wanted) <= 1e-4 * std::max(1.0, std::abs(wanted)));
    }
    return differences <= (std::is_integral_v<T> ? found.size() / 300 : 0);
  }

  template <class Parameter, class Argument>
  static Parameter pass(Argument argument) {
    if constexpr (std::is_pointer_v<Parameter>) {
      return reinterpret_cast<Parameter>(argument.data());
    } else {
      return argument;
    }
  }

  cl_kernel build(const std::string& name) {
    std::stringstream file;
    file << std::ifstream(folder_ + "/" + name + ".cl").rdbuf();
    const std::string source = file.str();
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, name.c_str(), nullptr);
    require(kernel != nullptr, "cannot build " + name + ".cl");
    return kernel;
  }

  template <class T>
  void set(cl_kernel kernel, cl_uint index, T value) {
    clSetKernelArg(kernel, index, sizeof value, &value);
  }

  template <class T>
  void set(cl_kernel kernel, cl_uint index, std::span<T> values) {
    set(kernel, index,
        clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, values.size_bytes(), values.data(), nullptr));
  }

  std::string folder_;
  cl_context context_;
  cl_command_queue queue_;
};

void compare_all(Comparison& compare) {
  {
    constexpr int n = 2'000'003;
    const auto calls = array<float>(n);
    compare.run("black_scholes", black_scholes, in_sycl::black_scholes, {blocks_for(n, 128), 128}, calls, n, 0.03f, 0.3f,
                random_array<float>(n, 5, 30), random_array<float>(n, 1, 100),
                random_array<float>(n, 0.25, 10), calls, array<float>(n));
  }
  {
    constexpr int n = 3'000'017;
    const auto bins = array<unsigned>(bin_count);
    compare.run("histogram", histogram, in_sycl::histogram, {240, 256}, bins, n, random_array<unsigned>(n, 0, ~0U),
                bins);
  }
  {
    const auto counts = array<int>(1000 * 750);
    compare.run("mandelbrot", mandelbrot, in_sycl::mandelbrot, {{blocks_for(1000, 16), blocks_for(750, 16)}, {16, 16}},
                counts, 1000, 750, -2.1f, -1.125f, 0.003f, 256, counts);
  }
  {
    constexpr int n = 5120;
    const auto acceleration = array<float>(4 * n);
    compare.run("nbody", nbody, in_sycl::nbody, {n / 128, 128, 128 * sizeof(float4)}, acceleration, n, 0.01f,
                random_array<float>(4 * n, 0, 1), acceleration);
  }
  {
    constexpr unsigned n = 8'000'021;
    const auto sums = array<float>(blocks_for(n, 512));
    compare.run("reduction", reduction, in_sycl::reduction, {blocks_for(n, 512), 256, 256 * sizeof(float)}, sums, n,
                random_array<float>(n, 0.5, 1.5), sums);
  }
  {
    constexpr int n = 16'000'057;
    const auto y = array<float>(n);
    compare.run("saxpy", saxpy, in_sycl::saxpy, {blocks_for(n, 256), 256}, y, n, 1.5f,
                random_array<float>(n, -1, 1), y);
  }
  {
    constexpr int n = 640;
    const auto c = array<float>(n * n);
    compare.run("sgemm", sgemm, in_sycl::sgemm, {{n / tile_side, n / tile_side}, {tile_side, tile_side}}, c, n,
                random_array<float>(n * n, -1, 1), random_array<float>(n * n, -1, 1), c);
  }
  {
    constexpr int nx = 250;
    constexpr int ny = 222;
    constexpr int nz = 160;
    const auto out = array<float>(nx * ny * nz);
    compare.run("stencil", stencil, in_sycl::stencil, {{blocks_for(nx, 32), blocks_for(ny, 4), nz / 2}, {32, 4, 2}},
                out, nx, ny, nz, 0.4f, 0.1f, random_array<float>(out.size(), 0, 1), out);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2, "usage: languages CLBENCH_CASES_DIR");
  Comparison comparison(argv[1]);
  std::printf("%-14s %-8s %6s %11s %7s\n", "kernel", "language", "ms", "OpenCL, ms", "ratio");
  compare_all(comparison);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
