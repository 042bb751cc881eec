#pragma once

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <complex>
#include <functional>
#include <random>
#include <vector>

#include "support/gate.hpp"

/// Success is 0 in the runtime and in every library.
#define EXPECT_OK(call) EXPECT_EQ(static_cast<int>(call), 0)
#define ASSERT_OK(call) ASSERT_EQ(static_cast<int>(call), 0)

/// The call returns `status`, and logs a reason that has those words.
#define EXPECT_REFUSED(call, status, words)                                         \
  do {                                                                              \
    testing::internal::CaptureStderr();                                             \
    const auto refusal = (call);                                                    \
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr(words)); \
    EXPECT_EQ(refusal, status);                                                     \
  } while (false)

namespace weft::test {

template <class T>
struct RealOf {
  using Type = T;
};
template <class T>
struct RealOf<std::complex<T>> {
  using Type = T;
};
template <class T>
using Real = RealOf<T>::Type;

using EveryScalar = testing::Types<float, double, std::complex<float>, std::complex<double>>;

/// Device memory of exactly the size of its values.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    EXPECT_OK(cudaMalloc(reinterpret_cast<void**>(&start_), count_ * sizeof(T)));
    write(values);
  }
  explicit DeviceArray(std::size_t count) : DeviceArray(std::vector<T>(count)) {}
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(start_); }

  [[nodiscard]] T* get() const { return start_; }

  /// These two wait for the legacy stream, and so for every blocking one.
  void write(const std::vector<T>& values) const {
    EXPECT_OK(cudaMemcpy(start_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count_);
    EXPECT_OK(cudaMemcpy(values.data(), start_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t count_;
  T* start_ = nullptr;
};

/// Zeros in the host's memory, after which any access faults.
template <class T>
class BeforeGuardPage {
 public:
  explicit BeforeGuardPage(std::size_t count) : count_(count) {
    EXPECT_OK(mprotect(pages_ + half, half, PROT_NONE));
  }
  BeforeGuardPage(const BeforeGuardPage&) = delete;
  BeforeGuardPage& operator=(const BeforeGuardPage&) = delete;
  ~BeforeGuardPage() { munmap(pages_, 2 * half); }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(pages_ + half) - count_; }

 private:
  static constexpr std::size_t half = std::size_t{1} << 20;

  std::size_t count_;
  char* pages_ = static_cast<char*>(
      mmap(nullptr, 2 * half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

/// With a blocking stream, and random numbers that are the same in every run.
class CudaLibrary : public testing::Test {
 protected:
  CudaLibrary() { EXPECT_OK(cudaStreamCreate(&stream)); }
  ~CudaLibrary() override {
    EXPECT_OK(cudaStreamSynchronize(stream));
    EXPECT_OK(cudaStreamDestroy(stream));
  }

  /// Each part lies between -1 and 1.
  template <class T>
  std::vector<T> random_values(std::size_t count) {
    std::uniform_real_distribution<Real<T>> part(-1, 1);
    std::vector<T> values(count);
    for (T& value : values) {
      if constexpr (std::is_same_v<T, Real<T>>) {
        value = part(random);
      } else {
        value = {part(random), part(random)};
      }
    }
    return values;
  }

  /// Captures what `fill` puts into the stream. Each call of the result launches that graph.
  std::function<void()> capture(const std::function<void()>& fill) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t made = nullptr;
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    fill();
    EXPECT_OK(cudaStreamEndCapture(stream, &graph));
    EXPECT_OK(cudaGraphInstantiateWithFlags(&made, graph, 0));
    EXPECT_OK(cudaGraphDestroy(graph));
    return [this, executable = std::shared_ptr<CUgraphExec_st>(made, cudaGraphExecDestroy)] {
      EXPECT_OK(cudaGraphLaunch(executable.get(), stream));
    };
  }

  cudaStream_t stream = nullptr;
  std::mt19937 random{1};
};

}  // namespace weft::test
