#include "tools/weftcc/device_link.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "image/encoding.hpp"
#include "tools/weftcc/object_file.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

/// The runtime sees one ordinary image, on whose handle each object registers its own names.
constexpr std::string_view registration_source = R"(
void** __cudaRegisterFatBinary(const void* wrapper);
void __cudaUnregisterFatBinary(void** handle);
int atexit(void (*function)(void));

static _Alignas(8) const unsigned char image[] = {{
#embed "{}"
}};
static const struct {{
  int magic, version;
  const void *image, *unused;
}} wrapper = {{0x466243b1, 1, image, 0}};
static void** handle;

static void unload(void) {{ __cudaUnregisterFatBinary(handle); }}

static void load(void (*register_names)(void**)) {{
  if (!handle) {{
    handle = __cudaRegisterFatBinary(&wrapper);
    atexit(unload);
  }}
  register_names(handle);
}}
)";

/// The archive that -lNAME means, if the linker will find one in the folders that the user gave.
std::optional<std::string> find_archive(const Invocation& call, const std::string& name) {
  for (const fs::path folder : call.library_folders) {
    if (fs::exists(folder / fmt::format("lib{}.so", name))) break;
    fs::path file = folder / (name[0] == ':' ? name.substr(1) : fmt::format("lib{}.a", name));
    if (fs::exists(file)) return file;
  }
  return std::nullopt;
}

std::vector<DeviceCode> gather(const Invocation& call, std::span<const Input> inputs) {
  std::vector<DeviceCode> found;
  for (const Input& input : inputs) {
    std::optional<std::string> path = input.text;
    if (input.kind == InputKind::library) path = find_archive(call, input.text);
    // An archive may also hide among the linker's flags, as after --whole-archive.
    const bool is_flag = input.kind == InputKind::linker_flag;
    if (!path || (is_flag && !(path->ends_with(".a") && fs::exists(*path)))) continue;
    std::ranges::move(find_device_code(read_file(*path), *path), std::back_inserter(found));
  }
  return found;
}

bool is_identifier(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

}  // namespace

bool link_device_code(Session& session, std::span<const Input> inputs, const std::string& object,
                      IfNothingToLink if_nothing) {
  std::vector<DeviceCode> parts;
  if (!session.call.is_dry_run) parts = gather(session.call, inputs);
  std::set<std::string> taken;
  for (DeviceCode& part : parts) taken.merge(part.defined);

  image::Request request;
  std::set<std::string> functions;
  std::set<std::string_view> seen;  // Libraries are often named more than once.
  for (DeviceCode& part : parts) {
    if (std::ranges::includes(taken, part.needed)) continue;
    std::ranges::copy_if(part.needed, std::inserter(functions, functions.end()), is_identifier);
    for (const std::string& image : part.images) {
      if (seen.insert(image).second) request.inputs.push_back(image::decode_image(image));
    }
  }
  if (request.inputs.empty() && if_nothing == IfNothingToLink::write_nothing) return false;

  std::string source;
  if (!request.inputs.empty()) {
    const fs::path image = session.temporary("device-link.image");
    replace_file(image, encode(session.compile_kernels(std::move(request)).image));
    source = fmt::format(registration_source, image.filename().string());
    for (const std::string& name : functions) {
      source += fmt::format("void {}(void (*names)(void**)) {{ load(names); }}\n", name);
    }
  }
  const std::string path = session.temporary("device-link.c");
  replace_file(path, source);
  session.run({session.toolkit.clang, "-x", "c", "-std=c23", "-fPIC", "-fvisibility=hidden", "-c",
               path, "-o", object});
  return true;
}

}  // namespace weft::weftcc
