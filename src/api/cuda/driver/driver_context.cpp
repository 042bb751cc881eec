#include "api/cuda/driver/driver_context.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "api/cuda/handle.hpp"
#include "core/task.hpp"

namespace weft::cuda::driver {
namespace {

std::atomic<std::uint64_t> next_serial = 1;

/// What lies beneath the top of a thread's stack. Static destructors pop contexts too, so this is
/// no container that the thread's end would destroy first.
struct Frame {
  CUcontext context;
  Frame* below;
};

thread_local Frame* beneath = nullptr;

struct Holding {
  std::weak_ptr<void> object;
  Possession kind;
  CUcontext owner = nullptr;
  std::uint64_t serial = next_serial++;

  [[nodiscard]] bool is_at(const void* key) const {
    const std::shared_ptr<void> now = kind.find(key);
    return now && now == object.lock();
  }
};

/// Entries are not removed when their objects end, but swept now and then.
struct Holdings {
  static Holdings& instance() {
    static auto* const holdings = new Holdings;
    return *holdings;
  }

  Holding& note(void* key, const Possession& kind) {
    if (all.size() >= next_sweep) {
      std::erase_if(all, [](const auto& entry) { return entry.second.object.expired(); });
      next_sweep = (2 * all.size()) + 64;
    }
    const auto known = all.find(key);
    if (known != all.end() && known->second.is_at(key)) {
      return known->second;
    }
    return all.insert_or_assign(key, Holding{kind.find(key), kind}).first->second;
  }

  std::mutex mutex;
  std::map<void*, Holding, std::less<>> all;
  std::size_t next_sweep = 0;
};

void set_top(CUcontext context) {
  // One that has been destroyed further down the stack is refused when it is used.
  const std::shared_ptr<DriverContext> live = find<DriverContext>(context);
  selection() = {.ordinal = live ? live->device().ordinal() : 0, .context = context};
}

}  // namespace

DriverContext::DriverContext(Context& device, bool is_primary)
    : device_(device), is_primary_(is_primary), id_(next_serial++) {}

DriverContext& DriverContext::open(Context& device, bool is_primary) {
  const auto context = std::make_shared<DriverContext>(device, is_primary);
  context->handle_ = publish(context);
  return *context;
}

DriverContext& DriverContext::create(Context& device, unsigned flags) {
  check_device_flags(flags);
  DriverContext& context = open(device, false);
  context.flags_ = flags;
  context.retain();
  return context;
}

DriverContext& DriverContext::primary(const Context& device) {
  static const auto* const all = [] {
    auto* const made = new std::vector<DriverContext*>;
    for (const std::unique_ptr<Context>& each : contexts()) {
      made->push_back(&open(*each, true));
    }
    return made;
  }();
  return *(*all)[device.ordinal()];
}

DriverContext& DriverContext::current() {
  CUcontext handle = top_context();
  require(handle != nullptr, cudaErrorDeviceUninitialized,
          "this thread has no current context. Each thread needs its own call of cuCtxSetCurrent");
  Slot<DriverContext>* const slot = core::SlotTable<Slot<DriverContext>>::find(handle);
  DriverContext* const context = slot->object.load(std::memory_order_acquire);
  require(context != nullptr && context->is_active(), cudaErrorContextIsDestroyed,
          "this thread's current context has been destroyed or released");
  return *context;
}

unsigned DriverContext::flags() const {
  return is_primary_ ? device_.with_preferences([](const auto& own) { return own.flags; })
                     : flags_.load();
}

void DriverContext::set_flags(unsigned flags) {
  check_device_flags(flags);
  flags_ = flags;
  if (is_primary_) {
    device_.with_preferences([&](auto& own) { own.flags = flags; });
  }
}

void DriverContext::release() {
  int before = references_;
  do {
    require(before > 0, cudaErrorDeviceUninitialized, "the context has not been retained");
  } while (!references_.compare_exchange_weak(before, before - 1));
  if (is_active()) {
    return;
  }
  if (is_primary_) {
    empty();
  } else {
    destroy();
  }
}

void DriverContext::destroy() {
  require(!is_primary_, cudaErrorDeviceUninitialized,
          "a primary context cannot be destroyed. Call cuDevicePrimaryCtxRelease");
  empty();
  if (top_context() == handle_) {
    pop_context();
  }
  withdraw<DriverContext>(handle_);
}

void DriverContext::empty() {
  std::vector<std::pair<void*, Holding>> own;
  Holdings& holdings = Holdings::instance();
  std::unique_lock hold(holdings.mutex);
  std::erase_if(holdings.all, [&](const auto& entry) {
    if (entry.second.owner == handle_) {
      own.emplace_back(entry);
    }
    return entry.second.owner == handle_;
  });
  hold.unlock();

  device_.await_work();
  if (device_.fault() != cudaSuccess) {
    device_.reset();  // A new context is how a program of the driver API recovers.
    return;
  }
  const OnDevice there(device_);
  for (const auto& [key, holding] : own) {
    if (holding.is_at(key)) {
      holding.kind.end(key);
    }
  }
}

CUcontext top_context() {
  const Selection& now = selection();
  if (now.context == nullptr && now.has_used_runtime) {
    return DriverContext::primary(selected_context()).handle();
  }
  return now.context;
}

void push_context(CUcontext context) {
  unwrap<DriverContext>(context);
  if (CUcontext before = top_context()) {
    beneath = new Frame{before, beneath};
  }
  set_top(context);
}

CUcontext pop_context() {
  CUcontext popped = top_context();
  const std::unique_ptr<Frame> frame(beneath);
  beneath = frame ? frame->below : nullptr;
  set_top(frame ? frame->context : nullptr);
  return popped;
}

void replace_context(CUcontext context) {
  if (context == nullptr) {
    pop_context();
  } else {
    unwrap<DriverContext>(context);
    set_top(context);
  }
}

OnDevice::OnDevice(CUcontext context)
    : OnDevice(DriverContext::given_or_current(context).device()) {}

void own(void* key, const Possession& kind) {
  CUcontext owner = top_context();
  Holdings& holdings = Holdings::instance();
  const std::scoped_lock hold(holdings.mutex);
  holdings.note(key, kind).owner = owner;
}

CUcontext owner_of(const void* key, const Context& device) {
  Holdings& holdings = Holdings::instance();
  const std::scoped_lock hold(holdings.mutex);
  const auto found = holdings.all.find(key);
  const bool is_owned =
      found != holdings.all.end() && found->second.owner != nullptr && found->second.is_at(key);
  return is_owned ? found->second.owner : DriverContext::primary(device).handle();
}

std::uint64_t serial_of(void* key, const Possession& kind) {
  Holdings& holdings = Holdings::instance();
  const std::scoped_lock hold(holdings.mutex);
  return holdings.note(key, kind).serial;
}

}  // namespace weft::cuda::driver
