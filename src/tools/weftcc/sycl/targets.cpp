#include "tools/weftcc/sycl/targets.hpp"

#include "base/error.hpp"
#include "tools/weftcc/options.hpp"

namespace weft::weftcc::sycl {
namespace {

constexpr std::string_view gpu_prefix = "nvidia_gpu_";

/// Whether `name` is `architecture`, alone or at the head of a triple.
bool is_triple_of(std::string_view name, std::string_view architecture) {
  if (!name.starts_with(architecture)) return false;
  const std::string_view rest = name.substr(architecture.size());
  return rest.empty() || starts_with_any(rest, {"-unknown", "-pc-linux", "-linux"});
}

bool is_nvidia(std::string_view name) {
  return is_triple_of(name, "nvptx64") || name == "nvptx64-nvidia-cuda" ||
         name == "nvptx64-nvidia-cuda-sycldevice" || name.starts_with(gpu_prefix);
}

bool is_generic_or_cpu(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list{"spir64", "spirv64", "spir64_x86_64", "x86_64", "native_cpu"},
      [&](const char* architecture) { return is_triple_of(name, architecture); });
}

std::string_view why_not(std::string_view name) {
  if (starts_with_any(name, {"amd", "gfx"})) return "is for AMD's GPUs, on which Weft does not run";
  if (starts_with_any(name, {"intel_gpu", "spir64_gen"})) {
    return "is for Intel's GPUs, on which Weft does not run";
  }
  if (name.starts_with("spir64_fpga")) return "is for FPGAs, on which Weft does not run";
  return "is unknown";
}

}  // namespace

void check_target(const std::string& name) {
  if (is_nvidia(name) || is_generic_or_cpu(name)) return;
  fail(Cause::invalid_value,
       "the SYCL target '{}' {}. Choose from spir64, spir64_x86_64, x86_64, native_cpu, "
       "nvptx64-nvidia-cuda and nvidia_gpu_sm_N, or name none: every build runs on CPUs and on "
       "NVIDIA's GPUs",
       name, why_not(name));
}

void add_targets(Command& command, const std::string& names) {
  const Words targets = split_list(names);
  if (targets.empty()) check_target(names);
  for (const std::string& name : targets) {
    check_target(name);
    command.call.stores_ptx |= is_nvidia(name);
    if (name.starts_with(gpu_prefix)) add_gpus(command, name.substr(gpu_prefix.size()));
  }
}

void add_gpus(Command& command, const std::string& names) {
  for (const std::string& name : split_list(names)) {
    if (name.starts_with("gfx")) check_target(name);
    add_architecture(command.call, name);
    command.call.stores_ptx = true;
  }
}

void add_backend_flags(Command& command, const std::string& flags) {
  for (const std::string& flag : split_words(flags)) {
    if (starts_with_any(flag, {"--cuda-gpu-arch=", "--offload-arch="})) {
      add_gpus(command, flag.substr(flag.find('=') + 1));
    } else if (!starts_with_any(flag, {"-O", "-march=", "--march="})) {
      // Kernels are always optimised, and always fit the CPU that they run on.
      command.warnings.push_back(
          fmt::format("'{}' is for another device compiler, and has no effect", flag));
    }
  }
}

}  // namespace weft::weftcc::sycl
