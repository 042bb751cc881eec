// The overloads of sycl::reduction.
#pragma once

#include <sycl/parallelism/reduction_forms.hpp>
#include <sycl/runtime/exception.hpp>
#include <sycl/runtime/properties.hpp>
#include <sycl/types/span.hpp>

namespace sycl {

class handler;
template <class T, int Dimensions, class AllocatorT>
class buffer;

namespace detail {

/// Tells `reduction(sum, identity, operation)` from `reduction(sum, operation, properties)`.
template <class Operation>
using IfOperation = std::enable_if_t<!std::is_convertible_v<Operation, property_list>, int>;

template <class T, int Dimensions, size_t Count, class Target, class Operation, bool HasIdentity>
auto make_reduction(const Target& target, const Operation& operation,
                    const Partial<T, HasIdentity>& empty, const property_list& properties) {
  static_assert(Count != dynamic_extent, "the span of a reduction must have a fixed extent");
  const bool overwrites = properties.has_property<property::reduction::initialize_to_identity>();
  if (overwrites && !HasIdentity) {
    throw exception(errc::invalid,
                    "initialize_to_identity needs an identity, and none is known for this type and "
                    "operation: give one to sycl::reduction");
  }
  return Reduction<T, Operation, HasIdentity, Dimensions, Count, Target>{
      target, {operation, empty}, overwrites};
}

template <class T, class Operation>
auto empty_sum() {
  if constexpr (has_known_identity_v<Operation, T>) {
    return Partial<T, true>(known_identity_v<Operation, T>);
  } else {
    return Partial<T, false>();
  }
}

template <class T, int D, class Allocator>
auto reach_variable(buffer<T, D, Allocator>& variable, handler& commands) {
  if (variable.size() != 1) {
    throw exception(errc::invalid,
                    "the buffer of a reduction must have one element, and this has " +
                        std::to_string(variable.size()));
  }
  return accessor<T, D, access_mode::read_write>(variable, commands);
}

}  // namespace detail

template <class T, int D, class Allocator, class Operation>
auto reduction(buffer<T, D, Allocator> variable, handler& commands, Operation operation,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(detail::reach_variable(variable, commands), operation,
                                         detail::empty_sum<T, Operation>(), properties);
}

template <class T, int D, class Allocator, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(buffer<T, D, Allocator> variable, handler& commands,
               const detail::Given<T>& identity, Operation operation,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(detail::reach_variable(variable, commands), operation,
                                         detail::Partial<T, true>(identity), properties);
}

template <class T, class Operation>
auto reduction(T* variable, Operation operation, const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(variable, operation, detail::empty_sum<T, Operation>(),
                                         properties);
}

template <class T, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(T* variable, const detail::Given<T>& identity, Operation operation,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(variable, operation, detail::Partial<T, true>(identity),
                                         properties);
}

template <class T, size_t Extent, class Operation>
auto reduction(span<T, Extent> variables, Operation operation,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), operation,
                                              detail::empty_sum<T, Operation>(), properties);
}

template <class T, size_t Extent, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(span<T, Extent> variables, const detail::Given<T>& identity, Operation operation,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), operation,
                                              detail::Partial<T, true>(identity), properties);
}

}  // namespace sycl
