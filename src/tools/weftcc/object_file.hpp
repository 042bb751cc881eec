#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace weft::weftcc {

/// An object that was compiled with -rdc calls this, followed by its own id, as it is loaded.
/// The device link defines it.
inline constexpr std::string_view registration_prefix = "__cudaRegisterLinkedBinary";

/// Clang puts this before a kernel's name for the host function that launches it.
inline constexpr std::string_view stub_prefix = "__device_stub__";

/// What one host object has to do with kernels.
struct DeviceCode {
  std::vector<std::string> images;  ///< Encoded.
  std::set<std::string> needed;     ///< Registration functions that it calls.
  std::set<std::string> defined;    ///< Those that it has, from an earlier device link.
  std::vector<std::string> stubs;   ///< Global symbols that hold `stub_prefix`.
};

/// Reads the bytes of an ELF object, or of each in an archive. Any other file holds none.
/// The members of a thin archive are sought beside `path`.
std::vector<DeviceCode> find_device_code(std::string_view bytes, const std::string& path);

}  // namespace weft::weftcc
