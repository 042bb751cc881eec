#include <fmt/core.h>

#include <cstdlib>

#include "base/settings.hpp"
#include "base/version.hpp"
#include "runtime/compiler_client.hpp"
#include "runtime/installation.hpp"
#include "runtime/kernel_cache.hpp"
#include "runtime/runtime.hpp"
#include "tools/commands.hpp"
#include "tools/ranks.hpp"

namespace weft::tools {
namespace {

Json describe_paths() {
  const runtime::Installation here = runtime::find_installation();
  return {{"library", here.opencl_library},
          {"icd", here.icd_file},
          {"compiler", runtime::CompilerClient(config()).program()},
          {"cache", runtime::KernelCache(config()).path()}};
}

Json describe_device(const core::Device& device) {
  return {{"name", device.name()},
          {"model", device.description().model},
          {"target", device.description().architecture},
          {"compute_units", device.limits().compute_units},
          {"memory_bytes", device.limits().memory_bytes},
          {"local_memory_bytes", device.limits().local_bytes}};
}

void print_json(const Json& ranks) {
  Json devices = Json::array();
  for (const auto& device : runtime::Runtime::instance().devices()) {
    devices.push_back(describe_device(*device));
  }
  Json settings = Json::object();
  for (const SettingDescription& setting : describe_settings(config())) {
    settings[std::string(setting.name)] = {
        {"value", setting.value}, {"default", setting.default_value}, {"help", setting.help}};
  }
  const std::span<const std::string> remarks = runtime::Runtime::instance().remarks_on_gpus();
  Json info{{"version", version()},
            {"devices", devices},
            {"gpu_remarks", std::vector(remarks.begin(), remarks.end())}};
  info.update(ranks);
  info.update({{"paths", describe_paths()}, {"settings", settings}});
  fmt::print("{}\n", to_text(info));
}

void print_transports(const Json& ranks) {
  fmt::print("\nTransports\n");
  if (ranks["routes"].empty()) {
    fmt::print("  none      {}\n", ranks["transports"][0]["reason"].get<std::string>());
    return;
  }
  for (const Json& transport : ranks["transports"]) {
    fmt::print("  {:<9} {}: {}\n", transport["name"].get<std::string>(),
               transport["chosen"] ? "chosen" : "not chosen",
               transport["reason"].get<std::string>());
  }
}

/// Neighbours with the same route share their lines.
void print_routes(const Json& routes) {
  const auto lines_of = [&](std::size_t rank) {
    return fmt::format(
        "messages by {}, windows by {}\n  {:<9} {}", routes[rank]["messages"].get<std::string>(),
        routes[rank]["windows"].get<std::string>(), "", routes[rank]["reason"].get<std::string>());
  };
  if (!routes.empty()) {
    fmt::print("\nRoutes from rank 0 of {}\n", routes.size());
  }
  for (std::size_t first = 0, last = 0; first < routes.size(); first = ++last) {
    while (last + 1 < routes.size() && lines_of(last + 1) == lines_of(first)) {
      ++last;
    }
    fmt::print("  {:<9} {}\n",
               first == last ? fmt::format("to {}", first) : fmt::format("to {}-{}", first, last),
               lines_of(first));
  }
}

void print_text(const Json& ranks) {
  fmt::print("Weft {}\n", version());
  fmt::print("\nDevices\n");
  for (const auto& device : runtime::Runtime::instance().devices()) {
    const core::DeviceLimits& limits = device->limits();
    fmt::print("  {:<9} {}\n", device->name(), device->description().model);
    fmt::print("  {:<9} target {}, compute units {}, memory {}, local memory {}\n", "",
               device->description().architecture, limits.compute_units,
               to_string(Size{limits.memory_bytes}), to_string(Size{limits.local_bytes}));
  }
  for (const std::string& remark : runtime::Runtime::instance().remarks_on_gpus()) {
    fmt::print("  {:<9} not used: {}\n", "nvidia", remark);
  }
  print_transports(ranks);
  print_routes(ranks["routes"]);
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
  if (const std::optional<Json> ranks = describe_ranks()) {
    as_json ? print_json(*ranks) : print_text(*ranks);
  }
  return EXIT_SUCCESS;
}

}  // namespace weft::tools
