#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

#include "comm/harness/ranks.hpp"
#include "runtime/runtime.hpp"
#include "support/device.hpp"

namespace weft::test {

using Ints = std::vector<int>;

/// Elements of a block from cudaMalloc or of a cl_mem, which any operation can take.
struct Array {
  using value_type = int;

  [[nodiscard]] Array part(std::size_t first, std::size_t length) const {
    return {pointer, buffer, offset + first, length};
  }

  template <class T>
  operator comm::Data<T>() const {
    return buffer != nullptr ? comm::Data<T>(comm::BufferSpan<int>{buffer, offset, count})
                             : comm::Data<T>(pointer + offset, count);
  }

  int* pointer = nullptr;
  _cl_mem* buffer = nullptr;
  std::size_t offset = 0;
  std::size_t count = 0;
};

/// A CUDA stream or an OpenCL queue, so that a test is written once for both. Each command comes
/// after the last. Arrays last as long as the queue, and other queues of its kind can use them.
class AnyQueue {
 public:
  virtual ~AnyQueue() = default;

  /// For the next operation.
  virtual comm::On on() = 0;
  /// Returns false if the wait reports a failure of communication.
  virtual bool finish() = 0;

  /// Of zeros.
  virtual Array allocate(std::size_t count) = 0;
  virtual comm::Window<int> expose(Array array) = 0;
  virtual Ints download(Array array) = 0;

  /// These two launch kernels.
  virtual void count_from(Array array, int first) = 0;
  virtual void add(Array array, int amount) = 0;
};

/// Where the device of that name is in this rank's list.
inline int ordinal_of(std::string_view name) {
  const auto devices = runtime::Runtime::instance().devices();
  const auto found =
      std::ranges::find(devices, name, [](const auto& each) { return each->name(); });
  EXPECT_NE(found, devices.end()) << "set WEFT_CPU_DEVICES=2";
  return static_cast<int>(found - devices.begin());
}

/// A device that works in the host's memory, and one that has its own. On a GPU the tests of both
/// run on the one that this rank was dealt.
inline int plain_device() { return on_cpu() ? ordinal_of("cpu:0") : 0; }
inline int staged_device() { return on_cpu() ? ordinal_of("cpu:1") : 0; }

inline Ints counted_from(int first, std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

}  // namespace weft::test
