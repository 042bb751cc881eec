#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <atomic>
#include <memory>

namespace weft::test {

/// Holds a stream back until it is opened or destroyed.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    const auto wait = [](void* share) {
      const std::unique_ptr<Flag> is_open(static_cast<Flag*>(share));
      (*is_open)->wait(false);
    };
    EXPECT_EQ(cudaLaunchHostFunc(stream, wait, new Flag(is_open_)), cudaSuccess);
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  void open() {
    *is_open_ = true;
    is_open_->notify_all();
  }

 private:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  Flag is_open_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace weft::test
