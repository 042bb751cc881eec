#pragma once

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <vector>

#include "api/cuda/kernels.hpp"
#include "support/device.hpp"
#include "support/gate.hpp"
#include "support/twin.hpp"

inline void PrintTo(cudaError_t code, std::ostream* stream) { *stream << cudaGetErrorName(code); }

#define EXPECT_OK(call) EXPECT_EQ(call, cudaSuccess)

namespace weft::test {

/// The devices, of which the CPU has two, are reset after each test. That also frees all that the
/// test has made.
class Cuda : public testing::Test {
 protected:
  static void SetUpTestSuite() { setenv("WEFT_CPU_DEVICES", "2", 1); }

  void TearDown() override {
    if (is_twin() && !on_cpu()) return;  // The GPU may be lost.
    for (int device = last_device(); device >= 0; --device) {
      EXPECT_OK(cudaSetDevice(device));
      EXPECT_OK(cudaDeviceReset());
    }
  }
};

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const cudaLaunchConfig_t& config,
                   Arguments... arguments) {
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

inline cudaLaunchConfig_t one_thread(cudaStream_t stream = nullptr) { return {1, 1, 0, stream}; }

inline int* upload(const std::vector<int>& values) {
  int* block = nullptr;
  EXPECT_OK(cudaMalloc(&block, values.size() * sizeof(int)));
  EXPECT_OK(cudaMemcpy(block, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
  return block;
}

inline std::vector<int> download(const int* block, std::size_t count = 1) {
  std::vector<int> values(count);
  EXPECT_OK(cudaMemcpy(values.data(), block, count * sizeof(int), cudaMemcpyDeviceToHost));
  return values;
}

template <class T>
T* make_managed(std::size_t count = 1) {
  T* block = nullptr;
  EXPECT_OK(cudaMallocManaged(&block, count * sizeof(T)));
  std::fill_n(block, count, T{});
  return block;
}

/// Unlike managed memory, it can still be read once a GPU is lost.
inline int* make_pinned_int() {
  int* value = nullptr;
  EXPECT_OK(cudaMallocHost(&value, sizeof *value));
  *value = 0;
  return value;
}

inline int attribute(cudaDeviceAttr which) {
  int value = -100;
  EXPECT_OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

inline cudaStream_t make_stream(unsigned flags = cudaStreamDefault, int priority = 0) {
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithPriority(&stream, flags, priority));
  return stream;
}

inline cudaEvent_t make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  EXPECT_OK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

}  // namespace weft::test
