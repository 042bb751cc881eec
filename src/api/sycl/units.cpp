#include "api/sycl/units.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/demangle.hpp"
#include "image/encoding.hpp"
#include "runtime/debugger.hpp"
#include "runtime/runtime.hpp"

namespace weft::sycl {
namespace {

/// Units are never freed, since kernel ids and commands may outlast the library that brought them.
class Registry {
 public:
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  void add(const abi::Unit& stored) {
    const std::scoped_lock hold(mutex_);
    loaded_.push_back(&units_.emplace_back(stored));
  }
  void remove(const abi::Unit* stored) {
    const std::scoped_lock hold(mutex_);
    std::erase_if(loaded_, [&](const Unit* unit) { return unit->is(stored); });
  }
  void add_kernel(const abi::Unit* stored, const char* key, const char* place) {
    const std::scoped_lock hold(mutex_);
    const auto found = std::ranges::find_if(loaded_, [&](Unit* unit) { return unit->is(stored); });
    if (found != loaded_.end()) (*found)->add_host_kernel(key, place);
  }
  /// With `first` at the front.
  std::vector<Unit*> loaded(const abi::Unit* first = nullptr) {
    const std::scoped_lock hold(mutex_);
    std::vector<Unit*> units = loaded_;
    const auto found = std::ranges::find_if(units, [&](Unit* unit) { return unit->is(first); });
    if (found != units.end()) std::rotate(units.begin(), found, found + 1);
    return units;
  }

 private:
  std::mutex mutex_;
  std::deque<Unit> units_;
  std::vector<Unit*> loaded_;
};

/// What is left of a kernel's identity when a lambda that only one pass sees has renumbered it, or
/// a macro has moved it along its line.
std::string blurred(std::string_view key, std::string_view place) {
  std::string kept;
  for (std::size_t at = 0; at < key.size(); ++at) {
    const std::size_t end = key.find_first_not_of("0123456789", at + 1);
    kept += key[at];
    if (key[at] == 'E' && end != std::string_view::npos && key[end] == '_') at = end - 1;
  }
  return kept + std::string(place.substr(0, place.rfind(':')));
}

/// oneAPI hands this variable to NVIDIA's driver, which takes only the limit on registers from it.
std::string gpu_build_options() {
  const char* const given = std::getenv("SYCL_PROGRAM_COMPILE_OPTIONS");
  constexpr std::string_view name = "maxrregcount=";
  std::string_view text = given != nullptr ? given : "";
  const std::size_t start = text.rfind(name);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + name.size());
  return fmt::format("-cl-nv-maxrregcount={}", text.substr(0, text.find(' ')));
}

std::shared_ptr<const core::Kernel> kernel_in(const core::Program& program,
                                              const KernelId& wanted) {
  const auto found = std::ranges::find_if(program.kernels, [&](const auto& kernel) {
    return kernel->signature().name == wanted.signature.name;
  });
  require(found != program.kernels.end(), errc::build, "kernel '{}' was lost in its build",
          wanted.title());
  return *found;
}

}  // namespace

void Unit::decode() {
  std::call_once(is_decoded_, [&] {
    if (stored_->image_count == 0) return;
    const std::string_view first = image::image_at(stored_ + 1);
    image_ = image::decode_image(first);
    if (stored_->image_count > 1) {
      library_ = image::decode_image(image::image_at(first.data() + first.size()));
    }
    for (const image::Kernel& kernel : image_.kernels) {
      by_key_[kernel.sycl->key] = &kernels_.emplace_back(*this, kernel);
    }
  });
}

std::deque<KernelId>& Unit::kernels() {
  decode();
  return kernels_;
}

const std::optional<image::Image>& Unit::library() {
  decode();
  return library_;
}

Unit::Providers Unit::providers() {
  decode();
  if (image_.imports.empty()) return {};
  Providers found;
  std::set<std::string> defined;
  std::vector<std::string> wanted = image_.imports;
  const std::vector<Unit*> units = Registry::instance().loaded();
  while (!wanted.empty()) {
    const std::string symbol = std::move(wanted.back());
    wanted.pop_back();
    if (defined.contains(symbol)) continue;
    const auto owner = std::ranges::find_if(units, [&](Unit* unit) {
      return unit->library() && std::ranges::count(unit->library()->exports, symbol) != 0;
    });
    if (owner == units.end()) {
      found.missing = symbol;
      continue;
    }
    const image::Image& library = *found.units.emplace_back(*owner)->library();
    defined.insert(library.exports.begin(), library.exports.end());
    wanted.insert(wanted.end(), library.imports.begin(), library.imports.end());
  }
  return found;
}

void Unit::add_host_kernel(const char* key, const char* place) {
  const std::scoped_lock hold(host_mutex_);
  unchecked_.emplace_back(key, place);
}

/// Then a key that both passes have may still mean two kernels.
bool Unit::is_renumbered(const std::string& likeness) {
  const std::scoped_lock hold(host_mutex_);
  for (const auto& [key, place] : std::exchange(unchecked_, {})) {
    if (!by_key_.contains(key)) renumbered_.insert(blurred(key, place));
  }
  return renumbered_.contains(likeness);
}

KernelId& Unit::find(const abi::Kernel& wanted) {
  decode();
  const std::string likeness = blurred(wanted.key, wanted.place);
  const auto is_alike = [&](const KernelId& kernel) {
    return blurred(kernel.source().key, kernel.source().place) == likeness;
  };
  const auto exact = by_key_.find(wanted.key);
  if (exact != by_key_.end() && is_alike(*exact->second) && !is_renumbered(likeness)) {
    return *exact->second;
  }
  const auto count = std::ranges::count_if(kernels_, is_alike);
  if (count == 1) return *std::ranges::find_if(kernels_, is_alike);
  if (count == 0 && exact != by_key_.end()) return *exact->second;  // As after a #line.
  refuse(
      errc::kernel,
      "the device code has {} kernel that fits {}. Is it, or a lambda before it, hidden by a test "
      "of __SYCL_DEVICE_ONLY__?",
      count == 0 ? "no" : "more than one", wanted.place);
}

core::Program Unit::build(core::Device& device, image::Request request) {
  const bool is_complete = image_.stage == image::Stage::executable;
  device.aim(request);
  if (request.gpu) request.options = gpu_build_options();
  if (is_complete && request.constants.empty() && request.options.empty() &&
      device.can_load(image_)) {
    return device.load(image_, {});
  }
  request.inputs = {image_};
  const auto [units, missing] = providers();
  require(missing.empty(), errc::build,
          "a kernel calls the SYCL_EXTERNAL function '{}', and no file of the program defines it",
          demangle(missing));
  for (Unit* unit : units) request.inputs.push_back(*unit->library());
  const image::Reply reply = runtime::Runtime::instance().compile(request);
  require(reply.verdict == image::Verdict::built, errc::build,
          "the program's kernels cannot be built for {}:\n{}", device.name(), reply.log);
  return device.load(reply.image, {});
}

std::shared_ptr<const core::Kernel> Unit::load(const KernelId& kernel, core::Device& device,
                                               std::vector<image::Specialisation> constants) {
  if (!constants.empty()) {
    return kernel_in(
        build(device, {.constants = std::move(constants), .only_kernel = kernel.signature.name}),
        kernel);
  }
  const std::scoped_lock hold(mutex_);
  if (!programs_.contains(&device)) programs_[&device] = build(device, {});
  return kernel_in(programs_[&device], kernel);
}

KernelId& find_kernel(const abi::Kernel& wanted) {
  const std::atomic_ref cache(*wanted.cache);
  if (void* const known = cache.load(std::memory_order_acquire)) {
    return *static_cast<KernelId*>(known);
  }
  const std::vector<Unit*> units = Registry::instance().loaded(wanted.unit);
  require(!units.empty() && units.front()->is(wanted.unit), errc::kernel,
          "this file has no device code. Compile it with weftcc -fsycl");
  KernelId& kernel = units.front()->find(wanted);
  cache.store(&kernel, std::memory_order_release);
  return kernel;
}

std::vector<KernelId*> all_kernels() {
  std::vector<KernelId*> all;
  std::set<std::string_view> shared;
  for (Unit* unit : Registry::instance().loaded()) {
    for (KernelId& kernel : unit->kernels()) {
      const std::string& key = kernel.source().key;
      if (is_private_to_its_file(key) || shared.insert(key).second) all.push_back(&kernel);
    }
  }
  return all;
}

extern "C" {

void weft_sycl_add_unit(const abi::Unit* unit) noexcept {
  Registry::instance().add(*unit);
  if (unit->image_count != 0) runtime::show_lines_to_debugger(unit + 1);
}

void weft_sycl_remove_unit(const abi::Unit* unit) noexcept { Registry::instance().remove(unit); }

void weft_sycl_add_kernel(const abi::Unit* unit, const char* key, const char* place) noexcept {
  Registry::instance().add_kernel(unit, key, place);
}

abi::Result weft_sycl_find_kernel_id(const abi::Unit* unit, const char* name,
                                     abi::Object** id) noexcept {
  return boundary([&] {
    // Any other name has one id in the whole program: the first, as all_kernels gives it.
    for (auto* each : Registry::instance().loaded(is_private_to_its_file(name) ? unit : nullptr)) {
      for (KernelId& kernel : each->kernels()) {
        if (kernel.source().name == name) {
          *id = &kernel;
          return;
        }
      }
    }
    refuse(errc::runtime, "the program has no kernel with the name in '{}'", demangle(name));
  });
}

}  // extern "C"
}  // namespace weft::sycl
