#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sycl/sycl.hpp>

namespace weft::test {

/// Matches a function that throws a sycl::exception with `code`, whose message has `words`.
inline auto refused(sycl::errc code, const std::string& words) {
  using testing::Property;
  return testing::Throws<sycl::exception>(
      testing::AllOf(Property(&sycl::exception::code, testing::Eq(code)),
                     Property(&sycl::exception::what, testing::HasSubstr(words))));
}

template <class T, int Dimensions>
std::vector<T> contents_of(sycl::buffer<T, Dimensions>& buffer) {
  const sycl::host_accessor elements(buffer, sycl::read_only);
  return {elements.begin(), elements.end()};
}

/// Shared memory that is freed with its owner.
template <class T>
auto shared(const sycl::queue& queue, std::size_t count, const T& value = {}) {
  using Allocator = sycl::usm_allocator<T, sycl::usm::alloc::shared>;
  return std::vector<T, Allocator>(count, value, Allocator(queue));
}

}  // namespace weft::test
