#pragma once

#include <string>
#include <string_view>

/// Khronos's llvm-spirv, which Weft uses where it is installed.
namespace weft::runtime {

/// Every translator reads all of SPIR-V 1.0 up to this. It judges later modules for itself.
inline constexpr unsigned last_spirv_minor = 3;

bool can_translate_spirv();

/// LLVM bitcode for image::Request::spir. Fails with the translator's own words.
std::string translate_spirv(std::string_view module);

}  // namespace weft::runtime
