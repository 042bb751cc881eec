#include "api/opencl/extensions.hpp"

#include <algorithm>
#include <array>

#include "api/opencl/platform.hpp"
#include "image/opencl_features.hpp"
#include "runtime/spirv_translator.hpp"

namespace weft::opencl {

std::vector<cl_name_version> extensions() {
  constexpr cl_version first = CL_MAKE_VERSION(1, 0, 0);
  std::vector<cl_name_version> list{
      name_and_version("cl_khr_icd", first),
      name_and_version("cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)),
      name_and_version("cl_khr_device_uuid", first),
      name_and_version("cl_khr_image2d_from_buffer", first),
      name_and_version("cl_khr_priority_hints", first),
      name_and_version("cl_intel_unified_shared_memory", CL_MAKE_VERSION(1, 1, 0)),
      name_and_version("cl_pocl_content_size", first)};
  if (runtime::can_translate_spirv()) {
    list.push_back(name_and_version("cl_khr_il_program", first));
  }
  for (const std::string_view name : image::opencl_extensions) {
    list.push_back(name_and_version(name, first));
  }
  return list;
}

}  // namespace weft::opencl

using namespace weft::opencl;

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  // The second is of no extension, but ocl-icd asks for it this way.
  const std::array for_loaders{ExtensionFunction("clIcdGetPlatformIDsKHR", clGetPlatformIDs),
                               ExtensionFunction("clGetPlatformInfo", clGetPlatformInfo)};
  const std::array in_core{
      ExtensionFunction("clCreateProgramWithILKHR", clCreateProgramWithIL),
      ExtensionFunction("clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo)};
  const std::string_view wanted = name != nullptr ? name : "";
  for (const auto functions : {std::span<const ExtensionFunction>(for_loaders),
                               std::span<const ExtensionFunction>(in_core), usm_functions(),
                               command_buffer_functions(), content_size_functions()}) {
    if (const auto found = std::ranges::find(functions, wanted, &ExtensionFunction::name);
        found != functions.end()) {
      return found->address;
    }
  }
  return nullptr;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return platform == the_platform() ? clGetExtensionFunctionAddress(name) : nullptr;
}
