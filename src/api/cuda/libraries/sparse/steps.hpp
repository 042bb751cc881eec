#pragma once

#include <tuple>
#include <utility>

#include "api/cuda/libraries/sparse/cusparse.hpp"

/// An operation has several entry points, such as bufferSize, analysis and solve, which start with
/// the same arguments. So it is a class whose constructor checks those, and each step is a method
/// that takes the rest.
namespace weft::cuda::sparse {

template <auto Method, class Function>
struct Step;

template <class Operation, class... Rest, void (Operation::*Method)(Rest...) const,
          class... Parameters>
struct Step<Method, cusparseStatus_t(Parameters...)> {
  static void take(Parameters... arguments) {
    constexpr std::size_t shared = sizeof...(Parameters) - sizeof...(Rest);
    const std::tuple all(arguments...);
    [&]<std::size_t... I, std::size_t... J>(std::index_sequence<I...>, std::index_sequence<J...>) {
      (Operation(std::get<I>(all)...).*Method)(std::get<shared + J>(all)...);
    }(std::make_index_sequence<shared>{}, std::index_sequence_for<Rest...>{});
  }
};

/// An operation with a step that gives the size of its buffer.
template <class Operation, class Size>
struct Sizer : Operation {
  using Operation::Operation;

  void size(Size* bytes) const { out(bytes, "the place for the size") = buffer_bytes; }
};

}  // namespace weft::cuda::sparse

#define WEFT_SPARSE_STEP(name, count, ...) \
  WEFT_SPARSE(work, name, count, Step<__VA_ARGS__, decltype(name)>::take)

#define WEFT_SPARSE_SIZE(name, count, ...)                                                       \
  WEFT_SPARSE(                                                                                   \
      host, name, count,                                                                         \
      Step<&Sizer<__VA_ARGS__,                                                                   \
                  std::remove_pointer_t<Signature<decltype(name)>::Parameter<count - 1>>>::size, \
           decltype(name)>::take)
