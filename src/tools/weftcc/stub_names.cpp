#include "tools/weftcc/stub_names.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/file.hpp"
#include "tools/weftcc/object_file.hpp"

namespace weft::weftcc {
namespace {

/// Returns nothing if the stub is only mentioned, as in the arguments of a template.
std::string kernel_of(std::string_view stub) {
  if (stub.starts_with(stub_prefix)) return std::string(stub.substr(stub_prefix.size()));
  // The namespaces and then the function, each as a length and that many characters.
  std::size_t at = stub.starts_with("_ZN") ? 3 : 2;
  for (std::size_t length = 1; stub.starts_with("_Z") && length != 0 && at < stub.size();) {
    length = 0;
    const std::size_t name = std::from_chars(&stub[at], stub.end(), length).ptr - stub.data();
    if (stub.substr(name).starts_with(stub_prefix)) {
      return fmt::format("{}{}{}", stub.substr(0, at), length - stub_prefix.size(),
                         stub.substr(name + stub_prefix.size()));
    }
    at = name + length;
  }
  return {};
}

}  // namespace

void name_stubs_as_kernels(Session& session, const std::string& object) {
  if (session.call.is_dry_run || !std::filesystem::is_regular_file(object)) return;
  std::string pairs;
  for (const DeviceCode& code : find_device_code(read_file(object), object)) {
    for (const std::string& stub : code.stubs) {
      const std::string kernel = kernel_of(stub);
      if (!kernel.empty()) pairs += fmt::format("{} {}\n", stub, kernel);
    }
  }
  if (pairs.empty()) return;
  const std::string list = session.temporary("stubs.txt");
  replace_file(list, pairs);
  session.run({"objcopy", "--redefine-syms", list, "--", object});
}

}  // namespace weft::weftcc
