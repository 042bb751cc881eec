// The process's contexts: how they start, which one a thread has selected, and the wait at exit.

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "api/cuda/context.hpp"
#include "base/log.hpp"
#include "core/fork.hpp"
#include "core/host_call.hpp"
#include "runtime/runtime.hpp"

namespace weft::cuda {
namespace {

using namespace std::chrono_literals;

thread_local Selection selected;
std::atomic<bool> is_started = false;
std::uint32_t first_generation = 0;

}  // namespace

std::span<const std::unique_ptr<Context>> contexts() {
  static const auto* const all = [] {
    auto* const made = new std::vector<std::unique_ptr<Context>>;
    for (const std::unique_ptr<core::Device>& device : runtime::Runtime::instance().devices()) {
      if (made->empty() || device->kind() == made->front()->device().kind()) {
        made->push_back(std::make_unique<Context>(static_cast<int>(made->size()), *device));
      }
    }
    first_generation = core::ForkGuard::generation();
    std::atexit(let_work_finish);
    is_started = true;
    return made;
  }();
  return *all;
}

Context& context_of(int ordinal) {
  const std::span<const std::unique_ptr<Context>> all = contexts();
  require(!all.empty(), cudaErrorNoDevice, "WEFT_DEVICE selects no device");
  require(static_cast<std::size_t>(ordinal) < all.size(), cudaErrorInvalidDevice,
          "there is no device {}, as there are {} in all{}", ordinal, all.size(),
          all.front()->gpu() != nullptr ? "" : ". WEFT_CPU_DEVICES sets their number");
  return *all[ordinal];
}

Context& context_of(const core::Device& device) {
  const std::span<const std::unique_ptr<Context>> all = contexts();
  const auto found = std::ranges::find(all, &device, [](auto& each) { return &each->device(); });
  require(found != all.end(), cudaErrorInvalidValue,
          "CUDA has only the devices of the default kind, and {} is not one. Choose it with "
          "WEFT_DEVICE",
          device.name());
  return **found;
}

Context& selected_context() { return context_of(selected.ordinal); }

Context& current_context() {
  Context& context = selected_context();
  if (!selected.has_used_runtime && Relay::current() == nullptr) [[unlikely]] {
    selected.has_used_runtime = true;
    context.serve_runtime();
  }
  context.check();
  return context;
}

void select_device(int ordinal) {
  context_of(ordinal).serve_runtime();
  selected = {.ordinal = ordinal, .has_used_runtime = true};
}

Selection& selection() { return selected; }

bool has_started() { return is_started; }

cudaError_t current_fault() {
  return is_started && !contexts().empty() ? selected_context().reported_fault() : cudaSuccess;
}

bool at_every_reset(void (*forget)(Context&)) {
  for (const std::unique_ptr<Context>& context : contexts()) {
    context->on_reset([forget, &own = *context] { forget(own); });
  }
  return true;
}

void let_work_finish() {
  // A GPU's process ends at once even if a kernel never would, so this wait must end too.
  constexpr auto patience = 5s;
  static std::atomic<bool> has_given_up = false;
  if (!is_started || has_given_up || core::is_in_host_call() ||
      first_generation != core::ForkGuard::generation()) {
    return;
  }
  const core::Clock::time_point deadline = core::Clock::now() + patience;
  for (const std::unique_ptr<Context>& context : contexts()) {
    if (!context->drain_until(deadline)) {
      has_given_up = true;
      tell_user(
          fmt::format("no longer waiting for the unfinished work of device {}. Call "
                      "cudaDeviceSynchronize first if it has to finish",
                      context->ordinal()));
      return;
    }
  }
}

}  // namespace weft::cuda
