#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "api/opencl/cl.hpp"

namespace weft::opencl {

/// What the platform and all its devices offer.
std::vector<cl_name_version> extensions();

/// An entry point that applications look up by name.
struct ExtensionFunction {
  template <class Function>
  ExtensionFunction(std::string_view name, Function* function)
      : name(name), address(reinterpret_cast<void*>(function)) {}

  std::string_view name;
  void* address;
};

/// Each is defined beside its functions.
std::span<const ExtensionFunction> command_buffer_functions();
std::span<const ExtensionFunction> content_size_functions();
std::span<const ExtensionFunction> usm_functions();

}  // namespace weft::opencl
