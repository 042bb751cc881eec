#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "../cases.hpp"

namespace weft::planted {

/// Builds whichever file has that kernel.
inline cl::Kernel find_kernel(const std::string& name) {
  for (const auto& entry : std::filesystem::directory_iterator(KERNEL_FOLDER)) {
    std::ifstream file(entry.path());
    const std::string source(std::istreambuf_iterator<char>(file), {});
    if (source.find("kernel void " + name + "(") != std::string::npos) {
      return {cl::Program(source, /*build=*/true), name.c_str()};
    }
  }
  throw std::invalid_argument("no kernel is called " + name);
}

/// Arguments are buffers, local sizes, or else ints.
template <class... Arguments>
cl::Event launch(const std::string& name, const cl::EnqueueArgs& where, Arguments... arguments) {
  return cl::KernelFunctor<std::conditional_t<std::is_integral_v<Arguments>, int, Arguments>...>(
      find_kernel(name))(where, std::move(arguments)...);
}

inline cl::EnqueueArgs items(cl::size_type count, cl::size_type group = 0) {
  return {cl::NDRange(count), cl::NDRange(group == 0 ? count : group)};
}

inline cl::Buffer uninitialised(std::size_t ints) {
  return {cl::Context::getDefault(), CL_MEM_READ_WRITE, ints * sizeof(int)};
}

template <class T>
cl::Buffer buffer(std::vector<T> values) {
  return {cl::Context::getDefault(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
          values.data()};
}

inline cl::Buffer part(cl::Buffer whole, std::size_t first, std::size_t ints) {
  const cl_buffer_region region{first * sizeof(int), ints * sizeof(int)};
  return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

inline std::vector<int> read(const cl::Buffer& from) {
  std::vector<int> values(from.getInfo<CL_MEM_SIZE>() / sizeof(int));
  cl::enqueueReadBuffer(from, CL_TRUE, 0, values.size() * sizeof(int), values.data());
  return values;
}

inline cl::CommandQueue new_queue(cl_command_queue_properties properties = 0) {
  return {cl::Context::getDefault(), cl::Device::getDefault(), properties};
}

inline std::vector<cl::Event> unless(bool bug, const cl::Event& event) {
  return bug ? std::vector<cl::Event>{} : std::vector{event};
}

}  // namespace weft::planted
