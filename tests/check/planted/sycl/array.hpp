#pragma once

#include <sycl/sycl.hpp>
#include <vector>

#include "../cases.hpp"

namespace weft::planted {

inline sycl::queue& queue() {
  static sycl::queue in_order{sycl::property::queue::in_order()};
  return in_order;
}

inline sycl::nd_range<1> items(std::size_t count, std::size_t group = 0) {
  return {count, group == 0 ? count : group};
}

/// Memory from malloc_device.
class Array {
 public:
  /// Uninitialised.
  explicit Array(std::size_t count)
      : data_(sycl::malloc_device<int>(count, queue())), count_(count) {}
  explicit Array(const std::vector<int>& values) : Array(values.size()) {
    queue().copy(values.data(), data_, count_).wait();
  }
  Array(const Array&) = delete;
  ~Array() {
    queue().wait();
    sycl::free(data_, queue());
  }

  [[nodiscard]] int* data() const { return data_; }

  [[nodiscard]] std::vector<int> read() const {
    std::vector<int> values(count_);
    queue().copy(data_, values.data(), count_).wait();
    return values;
  }

 private:
  int* data_;
  std::size_t count_;
};

/// Runs `body(item, tile)`, where `tile` is a local accessor of `ints`.
template <class Name, class Body>
void launch_with_tile(sycl::nd_range<1> range, std::size_t ints, Body body) {
  queue().submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> tile(ints, handler);
    handler.parallel_for<Name>(range, [=](sycl::nd_item<1> item) { body(item, tile); });
  });
}

template <int Dimensions>
std::vector<int> read(sycl::buffer<int, Dimensions>& buffer) {
  const sycl::host_accessor values(buffer, sycl::read_only);
  return {values.begin(), values.end()};
}

using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

}  // namespace weft::planted
