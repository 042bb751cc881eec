#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl_ext.h>
#include <gmock/gmock.h>

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "support/device.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)
#define ASSERT_OK(call) ASSERT_EQ(call, CL_SUCCESS)

namespace weft::test {

using Ints = std::vector<cl_int>;

/// The answer of `get(keys..., size, value, size_ret)`, which must be exactly one T.
template <class T, class Get, class... Keys>
T query(Get get, Keys... keys) {
  T value{};
  std::size_t size = 0;
  EXPECT_OK(get(keys..., sizeof value, static_cast<void*>(&value), &size));
  EXPECT_EQ(size, sizeof value);
  return value;
}

template <class Get, class... Keys>
std::string query_text(Get get, Keys... keys) {
  std::size_t size = 0;
  EXPECT_OK(get(keys..., 0, nullptr, &size));
  std::string text(size, '?');
  EXPECT_OK(get(keys..., size, text.data(), nullptr));
  EXPECT_TRUE(text.ends_with('\0'));
  return text.substr(0, size - 1);
}

/// The code with which `create(arguments..., &code)` makes nothing.
template <class Create, class... Arguments>
cl_int refusal_of(Create create, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(create(arguments..., &code), nullptr);
  return code;
}

/// A context and a queue of the default device. Everything made through it is released when the
/// test ends.
class OpenCl : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  template <class Handle>
  Handle keep(Handle handle, cl_int (*release)(Handle)) {
    const std::scoped_lock hold(mutex_);
    releases_.emplace_back([=] { EXPECT_OK(release(handle)); });
    return handle;
  }

  [[nodiscard]] bool on_cpu() const;

  /// An extension's function.
  template <class Pointer>
  Pointer look_up(const char* name) {
    void* const address = clGetExtensionFunctionAddressForPlatform(platform, name);
    EXPECT_NE(address, nullptr) << name;
    return reinterpret_cast<Pointer>(address);
  }

  /// Where a call is to return its event. The test releases it at its end.
  cl_event* new_event();
  cl_event user_event();
  cl_command_queue make_queue(cl_command_queue_properties properties);

  cl_mem make_buffer(std::size_t bytes, cl_mem_flags flags = 0, void* pointer = nullptr);
  cl_mem upload(Ints values, cl_mem_flags flags = 0);
  cl_mem sub_buffer(cl_mem parent, cl_buffer_region region, cl_mem_flags flags = 0);

  template <class T>
  cl_mem buffer_of(std::vector<T> values) {
    return make_buffer(values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data());
  }

  template <class T = cl_int>
  std::vector<T> download(cl_mem buffer) {
    const auto bytes = query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    std::vector<T> values(bytes / sizeof(T));
    EXPECT_OK(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr))
        << last_error();
    return values;
  }

  cl_program from_source(const std::string& source);
  cl_program from_binary(const std::string& binary);
  cl_program build(const std::string& source, const char* options = "");
  std::string log_of(cl_program program);
  static std::string binary_of(cl_program program);

  cl_kernel kernel_of(cl_program program, const char* name = "k");

  /// Sets the arguments and enqueues a one-dimensional launch. A `group` of 0 is left to Weft.
  template <class... Arguments>
  cl_int launch(cl_kernel kernel, std::size_t items, std::size_t group, Arguments... arguments) {
    [[maybe_unused]] cl_uint index = 0;
    (set_argument(kernel, index++, sizeof arguments, static_cast<const void*>(&arguments)), ...);
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, group != 0 ? &group : nullptr,
                                  0, nullptr, nullptr);
  }

  /// What the kernel `k(global int*)` of `program` writes.
  Ints output_of(cl_program program, std::size_t items, std::size_t group = 0);

  /// What the context's callback was last told.
  std::string last_error();

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

 private:
  static void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);

  std::mutex mutex_;
  std::vector<std::function<void()>> releases_;
  std::string last_error_;
};

/// Writes 0, 1, 4, 9 and so on.
inline constexpr const char* squares =
    "kernel void k(global int* out) { int i = get_global_id(0); out[i] = i * i; }";

}  // namespace weft::test
