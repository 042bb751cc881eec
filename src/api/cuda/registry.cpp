#include "api/cuda/registry.hpp"

#include <array>
#include <map>

#include "runtime/debugger.hpp"

namespace weft::cuda {
namespace {

/// What the compiler wraps an image in.
struct Wrapper {
  std::int32_t magic;
  std::int32_t version;
  const void* image;
};

struct Registration {
  const Wrapper* wrapper;
  std::shared_ptr<Module> module;
  unsigned count = 0;  ///< See early_registration.h.
};

struct Symbol {
  std::shared_ptr<Module> module;
  const char* name;
};

/// Each object file that instantiates a template registers it. The first that is still there
/// counts.
class Symbols {
 public:
  /// Returns whether the address is new.
  bool add(const void* address, const Symbol& symbol) {
    const auto [first, last] = symbols_.equal_range(address);
    const bool is_new = first == last;
    if (std::none_of(first, last,
                     [&](const auto& entry) { return entry.second.module == symbol.module; })) {
      by_module_[symbol.module.get()].push_back(symbols_.emplace_hint(last, address, symbol));
    }
    return is_new;
  }

  [[nodiscard]] std::optional<Symbol> find(const void* address) const {
    const auto found = symbols_.lower_bound(address);
    if (found == symbols_.end() || found->first != address) {
      return std::nullopt;
    }
    return found->second;
  }

  void remove(const Module& module) {
    for (const Map::iterator& entry : by_module_[&module]) {
      symbols_.erase(entry);
    }
    by_module_.erase(&module);
  }

 private:
  using Map = std::multimap<const void*, Symbol>;

  Map symbols_;
  std::unordered_map<const Module*, std::vector<Map::iterator>> by_module_;
};

struct Registry {
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  std::mutex mutex;
  std::map<const Wrapper*, Registration> registrations;
  std::map<const Module*, std::shared_ptr<Module>> added;
  Symbols functions;
  Symbols variables;
};

/// Moves on whenever a Function may have gone.
std::atomic<std::uint64_t> generation = 1;

struct RecentFunction {
  const void* stub;
  const Context* context;
  std::uint64_t generation;
  Function* function;
};

Symbol look_up_function(const void* stub) {
  Registry& registry = Registry::instance();
  const std::scoped_lock hold(registry.mutex);
  const std::optional<Symbol> symbol = registry.functions.find(stub);
  require(symbol.has_value(), cudaErrorInvalidDeviceFunction,
          "{} is not the address of a __global__ function, or the handle of a loaded one", stub);
  return *symbol;
}

Registration& registration_of(void** handle) { return *reinterpret_cast<Registration*>(handle); }

}  // namespace

Function& find_function(Context& context, const void* stub) {
  thread_local std::array<RecentFunction, 61> recent{};
  RecentFunction& entry =
      recent[(reinterpret_cast<std::uintptr_t>(stub) + context.ordinal()) % recent.size()];
  const std::uint64_t now = generation.load(std::memory_order_acquire);
  if (entry.stub != stub || entry.context != &context || entry.generation != now) [[unlikely]] {
    const Symbol symbol = look_up_function(stub);
    entry = {stub, &context, now, &symbol.module->function(context, symbol.name)};
  }
  return *entry.function;
}

std::span<std::byte> find_variable(Context& context, const void* shadow) {
  Registry& registry = Registry::instance();
  std::unique_lock hold(registry.mutex);
  const std::optional<Symbol> symbol = registry.variables.find(shadow);
  hold.unlock();
  require(symbol.has_value(), cudaErrorInvalidSymbol,
          "{} is not a __device__, __constant__ or __managed__ variable. Pass the variable itself, "
          "and not its name or address",
          shadow);
  return symbol->module->variable(context, symbol->name);
}

void add_module(const std::shared_ptr<Module>& module) {
  Registry& registry = Registry::instance();
  const std::scoped_lock hold(registry.mutex);
  registry.added.emplace(module.get(), module);
  for (const image::Kernel& kernel : module->image().kernels) {
    registry.functions.add(&kernel, {module, kernel.name.c_str()});
  }
}

void remove_module(const Module& module) {
  Registry& registry = Registry::instance();
  const std::scoped_lock hold(registry.mutex);
  registry.functions.remove(module);
  registry.added.erase(&module);
  ++generation;
}

std::shared_ptr<Module> module_of(const void* stub) { return look_up_function(stub).module; }

void unload_programs(const Context& context) {
  Registry& registry = Registry::instance();
  std::vector<std::shared_ptr<Module>> modules;
  std::unique_lock hold(registry.mutex);
  modules.reserve(registry.registrations.size() + registry.added.size());
  for (const auto& [wrapper, registration] : registry.registrations) {
    modules.push_back(registration.module);
  }
  for (const auto& [key, module] : registry.added) {
    modules.push_back(module);
  }
  hold.unlock();  // Unloading takes the dynamic linker's lock, under which libraries register.
  ++generation;
  for (const std::shared_ptr<Module>& module : modules) {
    module->unload(context);
  }
}

}  // namespace weft::cuda

using namespace weft::cuda;

// These run from constructors, which can report nothing. All that can fail in them is memory.

WEFT_CUDA_EXPORT void** __cudaRegisterFatBinary(const void* wrapped_image) noexcept {
  const auto* const wrapper = static_cast<const Wrapper*>(wrapped_image);
  Registry& registry = Registry::instance();
  std::unique_lock hold(registry.mutex);
  Registration& registration = registry.registrations[wrapper];
  if (registration.count++ == 0) {
    registration.wrapper = wrapper;
    registration.module = std::make_shared<Module>(wrapper->image);
    hold.unlock();
    weft::runtime::show_lines_to_debugger(wrapper->image);
  }
  return reinterpret_cast<void**>(&registration);
}

WEFT_CUDA_EXPORT void __cudaRegisterFatBinaryEnd(void** /*handle*/) noexcept {}

WEFT_CUDA_EXPORT int __cudaRegisterFunction(void** handle, const void* stub, const char* name,
                                            ...) noexcept {
  Registry& registry = Registry::instance();
  const std::scoped_lock hold(registry.mutex);
  registry.functions.add(stub, {registration_of(handle).module, name});
  return 0;
}

WEFT_CUDA_EXPORT void __cudaRegisterVar(void** handle, void* shadow, const char* name,
                                        ...) noexcept {
  Registry& registry = Registry::instance();
  const std::shared_ptr<Module>& module = registration_of(handle).module;
  std::unique_lock hold(registry.mutex);
  const bool is_new = registry.variables.add(shadow, {module, name});
  hold.unlock();
  module->bind_if_managed(name, shadow, is_new);
}

WEFT_CUDA_EXPORT void __cudaUnregisterFatBinary(void** handle) noexcept {
  Registry& registry = Registry::instance();
  Registration& registration = registration_of(handle);
  const std::shared_ptr<Module> module = registration.module;  // It goes after the lock.
  if (module->has_been_loaded()) {
    let_work_finish();
  }
  const std::scoped_lock hold(registry.mutex);
  if (--registration.count == 0) {
    registry.functions.remove(*module);
    registry.variables.remove(*module);
    registry.registrations.erase(registration.wrapper);
    ++generation;
  }
}
