#include "api/sycl/context.hpp"

#include <algorithm>

namespace weft::sycl {

Context::Context(std::vector<Device*> members, Callback handler, const abi::Properties& properties)
    : devices(std::move(members)), handler(std::move(handler)), properties_(properties) {
  require(!devices.empty(), errc::invalid, "a context needs at least one device");
  for (const Device* device : devices) {
    require(&device->platform == &devices.front()->platform, errc::invalid,
            "{} and {} are on different platforms, so they cannot share a context",
            devices.front()->core.name(), device->core.name());
  }
}

bool Context::has(const Device& device) const { return std::ranges::count(devices, &device) != 0; }

void Context::require_member(const Device& device) const {
  require(has(device), errc::invalid, "{} is not a device of the context", device.core.name());
}

Answer Context::ask(std::string_view name, Object* other) {
  if (name == "devices") return devices;
  if (name == "properties") return properties_.list();
  return devices.front()->ask(name, other);  // A platform's devices agree on all the rest.
}

extern "C" {

abi::Result weft_sycl_make_context(abi::Object* const* devices, std::size_t count,
                                   abi::Callback handler, const abi::Properties* properties,
                                   abi::Object** context) noexcept {
  Callback on_errors(handler);
  return boundary([&] {
    std::vector<Device*> members;
    for (abi::Object* each : std::span(devices, count)) members.push_back(&unwrap<Device>(each));
    *context = make<Context>(std::move(members), std::move(on_errors), *properties).hand_over();
  });
}

}  // extern "C"
}  // namespace weft::sycl
