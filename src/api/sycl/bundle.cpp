#include "api/sycl/bundle.hpp"

#include <algorithm>
#include <set>

namespace weft::sycl {
namespace {

using ::sycl::bundle_state;
using Parts = std::span<abi::Object* const>;

/// In their order, and each once.
template <class T>
std::vector<T*> all_of_kind(Parts parts) {
  std::vector<T*> found;
  std::set<T*> seen;
  for (abi::Object* part : parts) {
    if (T* const each = as<T>(part); each != nullptr && seen.insert(each).second) {
      found.push_back(each);
    }
  }
  return found;
}

bool runs_on_any(const KernelId& kernel, const std::vector<Device*>& devices) {
  return std::ranges::any_of(
      devices, [&](const Device* device) { return kernel.why_it_cannot_run_on(*device).empty(); });
}

Ref<Bundle> finished(Ref<Bundle> bundle, bundle_state state) {
  require(!bundle->devices.empty(), errc::invalid, "a kernel bundle needs at least one device");
  std::erase_if(bundle->kernels, [&](auto* each) { return !runs_on_any(*each, bundle->devices); });
  if (state != bundle_state::executable) return bundle;
  for (KernelId* kernel : bundle->kernels) {
    for (Device* device : bundle->devices) {
      if (runs_on_any(*kernel, {device})) kernel->code_for(*device, bundle->constants);
    }
  }
  return bundle;
}

Ref<Bundle> gather(Context& context, Parts parts, bool takes_all) {
  auto bundle = make<Bundle>();
  bundle->context = &context;
  bundle->devices = all_of_kind<Device>(parts);
  for (const Device* device : bundle->devices) context.require_member(*device);
  bundle->kernels = takes_all ? all_kernels() : all_of_kind<KernelId>(parts);
  for (const KernelId* kernel : bundle->kernels) {
    if (takes_all || bundle->devices.empty() || runs_on_any(*kernel, bundle->devices)) continue;
    refuse(errc::invalid, "none of the bundle's devices can run kernel '{}': {}", kernel->title(),
           kernel->why_it_cannot_run_on(*bundle->devices.front()));
  }
  return bundle;
}

Ref<Bundle> join(Parts parts, bool names_devices, bool needs_same_devices) {
  const std::vector<Bundle*> inputs = all_of_kind<Bundle>(parts);
  require(!inputs.empty(), errc::invalid, "there is no kernel bundle to join or link");
  auto bundle = make<Bundle>();
  bundle->context = inputs.front()->context;
  bundle->devices = names_devices ? all_of_kind<Device>(parts) : inputs.front()->devices;
  std::set<KernelId*> seen;
  for (const Bundle* input : inputs) {
    require(input->context == bundle->context, errc::invalid,
            "the kernel bundles belong to different contexts");
    require(!needs_same_devices || std::ranges::is_permutation(input->devices, bundle->devices),
            errc::invalid, "the kernel bundles are for different devices");
    std::erase_if(bundle->devices, [&](const Device* device) {
      require(!names_devices || input->is_for(*device), errc::invalid,
              "the kernel bundle is not for {}", device->core.name());
      return !input->is_for(*device);
    });
    std::ranges::copy_if(input->kernels, std::back_inserter(bundle->kernels),
                         [&](KernelId* kernel) { return seen.insert(kernel).second; });
    bundle->constants.merge(input->constants);
  }
  return bundle;
}

}  // namespace

bool Bundle::has(const KernelId& kernel) const {
  return std::ranges::any_of(kernels,
                             [&](const KernelId* each) { return each->is_same_as(kernel); });
}

bool Bundle::is_for(const Device& device) const {
  return std::ranges::count(devices, &device) != 0;
}

Answer Bundle::ask(std::string_view name, Object* other) {
  if (name == "context") return context.get();
  if (name == "devices") return devices;
  if (name == "kernel_ids") return kernels;
  if (name == "has_kernel") return has(unwrap<KernelId>(other));
  if (name == "has_constants") {
    return std::ranges::any_of(kernels,
                               [](auto* each) { return !each->source().constants.empty(); });
  }
  if (name != "kernel") return Object::ask(name, other);
  auto& kernel = unwrap<KernelId>(other);
  if (!has(kernel)) refuse(errc::invalid, "the bundle does not have kernel '{}'", kernel.title());
  return make_kernel_object(*this, kernel);
}

extern "C" {

abi::Result weft_sycl_make_bundle(abi::Object* context, int state, abi::Object* const* parts,
                                  std::size_t count, bool takes_all,
                                  abi::Object** bundle) noexcept {
  return boundary([&] {
    *bundle = finished(gather(unwrap<Context>(context), {parts, count}, takes_all),
                       static_cast<bundle_state>(state))
                  .hand_over();
  });
}

abi::Result weft_sycl_build_bundle(int state, abi::Object* const* parts, std::size_t count,
                                   bool names_devices, bool only_joins,
                                   abi::Object** bundle) noexcept {
  return boundary([&] {
    *bundle =
        finished(join({parts, count}, names_devices, only_joins), static_cast<bundle_state>(state))
            .hand_over();
  });
}

}  // extern "C"
}  // namespace weft::sycl
