#include "devices/cpu/host_description.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/system_file.hpp"

namespace weft::cpu {
namespace {

struct Vendor {
  std::string_view key;
  std::string_view value;
  std::string_view name;
  std::uint32_t pci_id;
};

constexpr auto vendors = std::to_array<Vendor>({
    {"vendor_id", "GenuineIntel", "Intel", 0x8086},
    {"vendor_id", "AuthenticAMD", "AMD", 0x1022},
    {"CPU implementer", "0x41", "Arm", 0x13b5},
    {"CPU implementer", "0x46", "Fujitsu", 0x10cf},
    {"CPU implementer", "0x61", "Apple", 0x106b},
});

/// From the first line of the form "KEY : VALUE", or `otherwise`.
std::string_view field(std::string_view text, std::string_view key,
                       std::string_view otherwise = "") {
  for (const std::string_view line : split(text, '\n')) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with(key) && colon != std::string_view::npos) {
      return line.substr(colon + 2);
    }
  }
  return otherwise;
}

}  // namespace

core::DeviceDescription describe_host(image::CpuTarget target) {
  std::string text = read_if_present("/proc/cpuinfo");
  text.resize(std::min(text.size(), text.find("\n\n")));  // The first core speaks for all.

  constexpr long usual_line_bytes = 64;
  constexpr long small_cache_bytes = 256 << 10;  // For systems that do not say.
  core::DeviceDescription description{
      .model = std::string(field(text, "model name", "CPU")),
      .vendor = std::string(field(text, "vendor_id", "Unknown")),
      .architecture = std::string(image::name_of(target)),
      .vector_bytes = image::vector_bytes(target),
      .group_multiple = image::vector_bytes(target) / std::uint32_t{sizeof(float)},
      .clock_megahertz =
          static_cast<std::uint32_t>(leading_number(field(text, "cpu MHz")).value_or(0)),
      .cache_bytes = static_cast<std::uint64_t>(std::max(
          {sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), small_cache_bytes})),
      .cache_line_bytes = static_cast<std::uint32_t>(
          std::max(sysconf(_SC_LEVEL1_DCACHE_LINESIZE), usual_line_bytes))};
  for (const Vendor& vendor : vendors) {
    if (field(text, vendor.key) == vendor.value) {
      description.vendor = vendor.name;
      description.vendor_id = vendor.pci_id;
    }
  }
  return description;
}

}  // namespace weft::cpu
