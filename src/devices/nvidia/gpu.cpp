#include "devices/nvidia/gpu.hpp"

#include <cstring>
#include <optional>

#include "base/error.hpp"

namespace weft::nvidia {
namespace {

struct Fault {
  Cause cause;
  const char* deed;
};

/// After one of these, the driver refuses all further work in the context.
std::optional<Fault> as_fault(Result result) {
  switch (result) {
    case Result::illegal_address:
    case Result::invalid_address_space:
      return {{Cause::illegal_address, "touched an address that is not mapped for that"}};
    case Result::misaligned_address:
      return {{Cause::illegal_address, "used a misaligned address"}};
    case Result::stack_error:
      return {{Cause::illegal_address, "ran out of stack"}};
    case Result::illegal_instruction:
    case Result::invalid_program_counter:
    case Result::launch_failed:
      return {{Cause::trapped, "trapped, or reached code whose behaviour is undefined"}};
    case Result::timed_out:
      return {{Cause::trapped, "ran for longer than the display's watchdog allows"}};
    case Result::failed_assertion:
      return {{Cause::failed_assertion, "failed an assertion"}};
    case Result::uncorrectable_memory:
    case Result::uncorrectable_link:
    case Result::contained_error:
      return {{Cause::trapped, "met an error in the GPU's memory or its links"}};
    default:
      return std::nullopt;
  }
}

Cause cause_of(Result result) {
  switch (result) {
    case Result::invalid_value:
    case Result::invalid_handle:
      return Cause::invalid_value;
    case Result::invalid_context:
      return Cause::invalid_state;
    case Result::out_of_memory:
      return Cause::out_of_memory;
    case Result::out_of_resources:
    case Result::cooperative_launch_too_large:
      return Cause::out_of_resources;
    case Result::invalid_image:
    case Result::invalid_ptx:
      return Cause::invalid_image;
    case Result::not_supported:
      return Cause::unsupported;
    default:
      return Cause::system;
  }
}

}  // namespace

Gpu::Gpu(const Driver& driver, int ordinal)
    : driver_(driver), name_(fmt::format("nvidia:{}", ordinal)) {
  check(driver_.cuDeviceGet(&device_, ordinal), "find the GPU");
}

std::uint32_t Gpu::attribute(DeviceAttribute attribute) const {
  int value = 0;
  driver_.cuDeviceGetAttribute(&value, attribute, device_);
  return value;
}

ContextHandle Gpu::context() {
  if (is_inherited()) [[unlikely]] {
    fail(Cause::invalid_state,
         "{} cannot be used in a process that was forked after Weft had started. Fork earlier, "
         "start a new program, or set WEFT_DEVICE=cpu",
         name_);
  }
  ContextHandle context = context_.load(std::memory_order_acquire);
  if (context == nullptr) [[unlikely]] {
    check(driver_.cuDevicePrimaryCtxRetain(&context, device_), "start work");
    context_ = context;
  }
  return context;
}

void Gpu::refuse(Result result, std::string_view action) {
  if (result == Result::shutting_down) {
    fail(Cause::invalid_state,
         "cannot {} on {}: the process is ending, and NVIDIA's driver has shut down. Finish with "
         "the GPU before main returns",
         action, name_);
  }
  const std::optional<Fault> fault = as_fault(result);
  if (!fault) {
    fail(cause_of(result), "cannot {} on {}: {}", action, name_, driver_.describe(result));
  }
  deliver_mail();
  const std::scoped_lock hold(mutex_);
  fail(has_failed_assertion_ ? Cause::failed_assertion : fault->cause,
       "a kernel on {} {}, so this process cannot use that GPU again. With WEFT_DEVICE=cpu, the "
       "message names the kernel",
       name_, has_failed_assertion_ ? "failed an assertion" : fault->deed);
}

// Its memory lasts as long as the context.
const image::GpuMailbox& Gpu::open_mailbox() {
  const std::scoped_lock hold(opening_mailbox_);
  if (has_mailbox_) {
    return mailbox_;
  }
  constexpr std::string_view action = "make room for the output of kernels";
  std::byte* ring = nullptr;
  std::byte* counters = nullptr;
  check(driver_.cuMemHostAlloc(&ring, sizeof(image::GpuRing), portable_and_mapped), action);
  std::memset(ring, 0, sizeof(image::GpuRing));
  check(driver_.cuMemAlloc(&counters, sizeof(image::GpuRingCounters)), action);
  upload(*this, counters, std::array<std::byte, sizeof(image::GpuRingCounters)>{}, action);
  mailbox_ = {reinterpret_cast<image::GpuRing*>(ring),
              reinterpret_cast<image::GpuRingCounters*>(counters)};
  has_mailbox_ = true;
  return mailbox_;
}

void Gpu::deliver_mail() {
  if (has_mailbox_) {
    const std::scoped_lock hold(mutex_);
    has_failed_assertion_ |= deliver_letters(*mailbox_.ring, stdout, stderr);
  }
}

void Gpu::give_back(std::function<void()> release) {
  if (is_inherited()) {
    return;
  }
  if (is_in_haste) {
    const std::scoped_lock hold(mutex_);
    litter_.push_back(std::move(release));
    return;
  }
  const Current current(*this);
  release();
}

bool Gpu::clear_litter() {
  std::unique_lock hold(mutex_);
  const std::vector<std::function<void()>> litter = std::exchange(litter_, {});
  hold.unlock();
  for (const std::function<void()>& release : litter) {
    const Current current(*this);
    release();
  }
  return !litter.empty();
}

Current::Current(Gpu& gpu) : driver_(gpu.driver()) {
  ContextHandle wanted = gpu.context();
  ContextHandle before = nullptr;
  driver_.cuCtxGetCurrent(&before);
  if (before != wanted) {
    driver_.cuCtxSetCurrent(wanted);
    displaced_ = before;
  }
}

Current::~Current() {
  if (displaced_ != nullptr) {
    driver_.cuCtxSetCurrent(displaced_);
  }
}

Owned<StreamHandle> make_stream(Gpu& gpu, int priority) {
  StreamHandle stream = nullptr;
  gpu.check(gpu.driver().cuStreamCreateWithPriority(&stream, non_blocking_stream, -priority),
            "make a stream");
  return {stream, {&gpu, &Driver::cuStreamDestroy}};
}

Owned<EventHandle> make_event(Gpu& gpu, bool is_timed) {
  EventHandle event = nullptr;
  gpu.check(gpu.driver().cuEventCreate(&event, is_timed ? 0 : untimed_event), "make an event");
  return {event, {&gpu, &Driver::cuEventDestroy}};
}

void upload(Gpu& gpu, std::byte* to, std::span<const std::byte> bytes, std::string_view action) {
  const Owned<StreamHandle> stream = make_stream(gpu);
  gpu.check(gpu.driver().cuMemcpyAsync(to, bytes.data(), bytes.size(), stream.get()), action);
  gpu.check(gpu.driver().cuStreamSynchronize(stream.get()), action);
}

}  // namespace weft::nvidia
