// An array that kernels and the test both reach.
#pragma once

#include <gtest/gtest.h>

#include <sycl/sycl.hpp>
#include <vector>

namespace weft::test {

inline sycl::queue& queue() {
  static sycl::queue queue{sycl::property::queue::in_order()};
  return queue;
}

template <class T>
class SharedArray {
 public:
  explicit SharedArray(std::size_t count, const T& value = T())
      : count_(count), data_(sycl::malloc_shared<T>(count, queue())) {
    for (std::size_t at = 0; at < count; ++at) data_[at] = value;
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() {
    queue().wait();
    sycl::free(data_, queue());
  }

  T* data() const { return data_; }
  /// Waits for the kernels.
  std::vector<T> values() const {
    queue().wait_and_throw();
    return {data_, data_ + count_};
  }

 private:
  std::size_t count_;
  T* data_;
};

/// `function(0)`, `function(1)` and so on.
template <class Function>
auto tabulate(int count, Function function) {
  std::vector<decltype(function(0))> values;
  values.reserve(count);
  for (int at = 0; at < count; ++at) values.push_back(function(at));
  return values;
}

/// What `function(item)` gives each work-item of `extent`, group by group.
template <int Dimensions, class Function>
auto for_each_item(sycl::nd_range<Dimensions> extent, Function function) {
  using Item = sycl::nd_item<Dimensions>;
  const SharedArray<std::invoke_result_t<Function, Item>> results(extent.get_global_range().size());
  queue().parallel_for(extent, [=, to = results.data()](Item item) {
    const std::size_t first = item.get_group_linear_id() * item.get_local_range().size();
    to[first + item.get_local_linear_id()] = function(item);
  });
  return results.values();
}

}  // namespace weft::test
