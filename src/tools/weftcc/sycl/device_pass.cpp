#include "tools/weftcc/sycl/device_pass.hpp"

#include <fmt/core.h>

#include "image/encoding.hpp"
#include "image/gpu_abi.hpp"
#include "image/gpu_names.hpp"
#include "tools/weftcc/process.hpp"
#include "tools/weftcc/sycl/flags.hpp"

namespace weft::weftcc::sycl {
namespace {

using image::Verdict;

bool may_hold_device_code(std::string_view text) {
  return text.find("sycl_kernel_entry_point") != std::string_view::npos ||
         text.find("sycl_external") != std::string_view::npos;
}

/// All that the runtime knows of a file, whichever IR a device gets.
std::string interface_of(const image::Reply& reply) {
  std::string bytes;
  for (const image::Image* part : {&reply.image, reply.library ? &*reply.library : nullptr}) {
    if (part == nullptr) continue;
    bytes += encode(image::Image{.stage = part->stage,
                                 .kernels = part->kernels,
                                 .exports = part->exports,
                                 .imports = part->imports,
                                 .constants = part->constants});
  }
  return bytes;
}

image::Reply compile_for_gpus(const Session& session, const Command& command,
                              image::SyclUnit unit) {
  const image::GpuTarget target = image::nearest_gpu_target(command.call.gpu_target());
  append(unit.flags,
         {"-march=" + name_of(target), fmt::format("--cuda-feature=+ptx{}", image::ptx_version)});
  unit.is_only_for_gpus = true;
  return session.try_kernels({.gpu = target, .sycl = std::move(unit)});
}

void adopt(image::Reply variant, image::GpuTarget target, image::Reply& reply) {
  reply.image.gpu = std::move(variant.image.gpu);
  reply.image.gpu_variant = {target, std::move(variant.image.ir)};
  if (reply.library) reply.library->gpu_variant = {target, std::move(variant.library->ir)};
  if (reply.image.gpu && !variant.listing.empty()) reply.listing = std::move(variant.listing);
}

}  // namespace

Words gpu_macros(const Command& command) {
  return {"-D__NVPTX__", fmt::format("-D__SYCL_CUDA_ARCH__={}0", command.call.compute_capability()),
          fmt::format("-D__PTX_VERSION__={}", image::ptx_version)};
}

std::optional<std::string> preprocess_quietly(const Session& session, const Words& command,
                                              std::string* errors) {
  if (!session.announce(command)) return "";
  Captured run = capture(command);
  if (run.status == 0) return std::move(run.output);
  if (errors != nullptr) *errors += run.errors;
  return std::nullopt;
}

image::Reply run_device_pass(const Session& session, const Command& command, const Input& source,
                             const DeviceRuleFlags& rules) {
  const Invocation& call = session.call;
  const Words preprocessor = device_command(session, command, source);
  image::Reply reply = {.verdict = Verdict::bad_input};
  const auto text = preprocess_quietly(session, preprocessor + rules.portable, &reply.log);
  if (!text) return reply;
  if (!call.is_dry_run && !may_hold_device_code(*text)) return {.verdict = Verdict::built};
  const auto unit_of = [&](const std::string& each) {
    return image::SyclUnit{{source.text, each}, kernel_flags(command)};
  };
  reply = session.try_kernels({.sycl = unit_of(*text)});
  const bool wants_gpus = call.stores_ptx && (call.goal < Goal::listing || call.lists_ptx);
  if (reply.verdict != Verdict::built || !wants_gpus) return reply;

  image::Reply variant;
  const auto gpu_text = preprocess_quietly(
      session, preprocessor + gpu_macros(command) + rules.for_gpus, &variant.log);
  if (gpu_text == text) return reply;
  if (gpu_text) variant = compile_for_gpus(session, command, unit_of(*gpu_text));
  if (variant.verdict == Verdict::built && interface_of(variant) == interface_of(reply)) {
    adopt(std::move(variant), image::nearest_gpu_target(call.gpu_target()), reply);
    return reply;
  }
  reply.log +=
      "weftcc: warning: GPUs will run the code that is meant for other devices, since with "
      "__SYCL_CUDA_ARCH__ defined ";
  reply.log += variant.verdict == Verdict::built
                   ? "the kernels, their captures or their external functions differ\n"
                   : "the file has errors:\n" + variant.log;
  return reply;
}

}  // namespace weft::weftcc::sycl
