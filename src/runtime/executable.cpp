#include "runtime/executable.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "runtime/runtime.hpp"

namespace weft::runtime {
namespace {

constexpr unsigned fewest_single_builds = 2;
/// Each reads the whole program, so without a bound their time would grow with its square.
constexpr std::size_t most_single_builds = 24;

/// A whole program is compiled on all cores, and a single kernel on one. With one such build for
/// so many kernels, an application that takes them all waits about half as long again.
unsigned kernels_per_single_build(const core::Device& device) {
  return 2 * std::clamp<unsigned>(device.limits().compute_units, 2, image::most_compiler_threads);
}

bool has_code(const image::Image& image) { return image.native || image.gpu; }

}  // namespace

void Executable::allow_deferral(image::Request& request, const core::Device& device) {
  request.defers_from_kernels = fewest_single_builds * kernels_per_single_build(device);
}

Executable::Executable(core::Device& device, std::shared_ptr<const image::Image> image)
    : device_(device),
      image_(std::move(image)),
      single_builds_left_(
          std::min(most_single_builds, image_->kernels.size() / kernels_per_single_build(device))) {
  for (const image::Kernel& each : image_->kernels) {
    kernels_.try_emplace(each.name);
  }
  if (has_code(*image_)) {
    load(*image_);
  }
}

std::shared_ptr<const core::Kernel> Executable::kernel(const std::string& name) {
  const std::scoped_lock hold(mutex_);
  const auto found = kernels_.find(name);
  if (found == kernels_.end()) {
    return nullptr;
  }
  if (!found->second && single_builds_left_ == 0) {
    compile_all();
  } else if (!found->second) {
    load(compile(name));
    --single_builds_left_;
  }
  return found->second;
}

std::shared_ptr<const image::Image> Executable::complete() {
  const std::scoped_lock hold(mutex_);
  if (!has_code(*image_)) {
    compile_all();
  }
  return image_;
}

image::Image Executable::compile(const std::string& only_kernel) const {
  image::Request request{.inputs = {{.ir = image_->ir}}, .only_kernel = only_kernel};
  device_.aim(request);
  image::Reply reply = Runtime::instance().compile(request);
  if (reply.verdict != image::Verdict::built) {
    fail(Cause::out_of_resources, "cannot compile {} for {}:\n{}",
         only_kernel.empty() ? "the program's kernels" : "'" + only_kernel + "'", device_.name(),
         reply.log);
  }
  return std::move(reply.image);
}

void Executable::load(const image::Image& image) {
  for (std::shared_ptr<const core::Kernel>& loaded : device_.load(image, {}).kernels) {
    if (auto& known = kernels_.at(loaded->signature().name); !known) {
      known = std::move(loaded);
    }
  }
}

void Executable::compile_all() {
  auto whole = std::make_shared<const image::Image>(compile({}));
  load(*whole);
  image_ = std::move(whole);
}

}  // namespace weft::runtime
