#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/settings.hpp"
#include "base/version.hpp"
#include "runtime/compiler_client.hpp"
#include "runtime/installation.hpp"
#include "runtime/kernel_cache.hpp"
#include "runtime/runtime.hpp"
#include "tools/commands.hpp"

namespace weft::tools {
namespace {

using Json = nlohmann::ordered_json;

Json describe_paths() {
  const runtime::Installation here = runtime::find_installation();
  return {{"library", here.opencl_library},
          {"icd", here.icd_file},
          {"compiler", runtime::CompilerClient(config()).program()},
          {"cache", runtime::KernelCache(config()).folder()}};
}

Json describe_device(const core::Device& device) {
  return {{"name", device.name()},
          {"model", device.description().model},
          {"target", device.description().architecture},
          {"compute_units", device.limits().compute_units},
          {"memory_bytes", device.limits().memory_bytes},
          {"local_memory_bytes", device.limits().local_bytes}};
}

void print_json() {
  Json devices = Json::array();
  for (const auto& device : runtime::Runtime::instance().devices()) {
    devices.push_back(describe_device(*device));
  }
  Json settings = Json::object();
  for (const SettingDescription& setting : describe_settings(config())) {
    settings[std::string(setting.name)] = {
        {"value", setting.value}, {"default", setting.default_value}, {"help", setting.help}};
  }
  const Json info{{"version", version()},
                  {"devices", devices},
                  {"paths", describe_paths()},
                  {"settings", settings}};
  // A path need not be UTF-8, but JSON must be.
  fmt::print("{}\n", info.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace));
}

void print_text() {
  fmt::print("Weft {}\n", version());
  fmt::print("\nDevices\n");
  for (const auto& device : runtime::Runtime::instance().devices()) {
    const core::DeviceLimits& limits = device->limits();
    fmt::print("  {:<9} {}\n", device->name(), device->description().model);
    fmt::print("  {:<9} target {}, compute units {}, memory {}, local memory {}\n", "",
               device->description().architecture, limits.compute_units,
               to_string(Size{limits.memory_bytes}), to_string(Size{limits.local_bytes}));
  }
  fmt::print("\nPaths\n");
  const Json paths = describe_paths();
  for (const auto& [name, path] : paths.items()) {
    fmt::print("  {:<9} {}\n", name, path.get<std::string>());
  }
  fmt::print("\nSettings\n");
  for (const SettingDescription& setting : describe_settings(config())) {
    fmt::print(
        "  {:<22} {}{}\n", setting.name, setting.value,
        setting.value == setting.default_value ? "" : " (default " + setting.default_value + ')');
  }
}

}  // namespace

int print_info(bool as_json) {
  as_json ? print_json() : print_text();
  return EXIT_SUCCESS;
}

}  // namespace weft::tools
