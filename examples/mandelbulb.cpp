// Usage: mandelbulb [PICTURE.png [KERNEL.cl]]
//
// Renders a 3D fractal on the first OpenCL device, checks it against the same rays traced on the
// host in double precision, and saves it.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <fmt/core.h>
#include <stb_image_write.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int width = 1600;
constexpr int height = 1000;

struct Vector {
  double x, y, z;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  [[nodiscard]] double dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] cl_float3 for_kernel() const { return {{float(x), float(y), float(z)}}; }
};

constexpr double pixel_size = 2.7 / height;
constexpr Vector eye = {0, 1.5, -2.6};
constexpr Vector right = {pixel_size, 0, 0};
constexpr Vector up = {0, pixel_size * 0.866, pixel_size * 0.5};

/// The kernel's `probe`, in the textbook's spherical coordinates.
double distance_to_fractal(Vector point) {
  Vector z = point;
  double slope = 1;
  for (int i = 0; i < 5 && z.length() < 4; ++i) {
    const double radius = z.length();
    const double polar = 8 * std::acos(z.y / radius);
    const double azimuth = 8 * std::atan2(z.z, z.x);
    const Vector direction = {std::sin(polar) * std::cos(azimuth), std::cos(polar),
                              std::sin(polar) * std::sin(azimuth)};
    slope = 8 * std::pow(radius, 7) * slope + 1;
    z = point + direction * std::pow(radius, 8);
  }
  return 0.5 * std::log(z.length()) * z.length() / slope;
}

double depth_of_pixel(int column, int row) {
  Vector ray = right * (column - width / 2.0) + up * (height / 2.0 - row) + eye * -1;
  ray = ray * (1 / ray.length());
  const double middle = -eye.dot(ray);
  const double half_chord = std::sqrt(std::max(middle * middle - eye.dot(eye) + 1.2 * 1.2, 0.0));
  for (double t = middle - half_chord; t < middle + half_chord;) {
    const double gap = distance_to_fractal(eye + ray * t);
    if (gap < 0.001) return t;
    t += gap;
  }
  return 0;
}

/// A ray that grazes the surface can hit in one precision and miss in the other, so a few may
/// differ.
void check(const std::vector<float>& depths) {
  int checked = 0;
  int agreed = 0;
  for (int index = 0; index < width * height; index += 97, ++checked) {
    agreed += std::abs(depths[index] - depth_of_pixel(index % width, index / width)) < 0.002;
  }
  fmt::print("Checked   {} of {} sampled rays agree with the host's\n", agreed, checked);
  if (agreed < 0.999 * checked) throw std::runtime_error("the picture is wrong");
}

double milliseconds_for(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void render(const char* path, const char* kernel_file) {
  const cl::Device device = cl::Device::getDefault();
  fmt::print("Device    {} ({})\n", device.getInfo<CL_DEVICE_NAME>(),
             cl::Platform::getDefault().getInfo<CL_PLATFORM_NAME>());

  std::ifstream source(kernel_file);
  if (!source) throw std::runtime_error(fmt::format("cannot read {}", kernel_file));
  const cl::Program program(std::string(std::istreambuf_iterator<char>(source), {}));
  fmt::print("Built     in {:.0f} ms\n", milliseconds_for([&] { program.build(); }));

  std::vector<cl_uchar4> picture(width * height);
  std::vector<float> depths(width * height);
  const cl::Buffer picture_buffer(CL_MEM_WRITE_ONLY, picture.size() * sizeof(cl_uchar4));
  const cl::Buffer depth_buffer(CL_MEM_WRITE_ONLY, depths.size() * sizeof(float));
  cl::KernelFunctor<cl_float3, cl_float3, cl_float3, cl::Buffer, cl::Buffer> kernel(program,
                                                                                    "render");
  const double time = milliseconds_for([&] {
    kernel(cl::EnqueueArgs(cl::NDRange(width, height)), eye.for_kernel(), right.for_kernel(),
           up.for_kernel(), picture_buffer, depth_buffer)
        .wait();
  });
  fmt::print("Rendered  {} x {} pixels in {:.0f} ms: {:.1f} million rays a second\n", width, height,
             time, width * height / time / 1000);

  cl::copy(picture_buffer, picture.begin(), picture.end());
  cl::copy(depth_buffer, depths.begin(), depths.end());
  check(depths);

  if (stbi_write_png(path, width, height, /*comp=*/4, picture.data(), /*stride=*/0) == 0) {
    throw std::runtime_error(fmt::format("cannot write {}", path));
  }
  fmt::print("Saved     {}\n", path);
}

}  // namespace

int main(int argc, char** argv) try {
  render(argc > 1 ? argv[1] : "mandelbulb.png", argc > 2 ? argv[2] : KERNEL_FILE);
} catch (const cl::BuildError& error) {
  for (const auto& [device, log] : error.getBuildLog()) fmt::print(stderr, "{}\n", log);
  return 1;
} catch (const cl::Error& error) {
  fmt::print(stderr, "mandelbulb: {} failed with error {}\n", error.what(), error.err());
  return 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "mandelbulb: {}\n", error.what());
  return 1;
}
