#include "support/device.hpp"

#include <algorithm>
#include <string>

#include "runtime/runtime.hpp"

namespace weft::test {
namespace {

std::string kind_of(const core::Device& device) {
  return device.name().substr(0, device.name().find(':'));
}

std::string default_kind() { return kind_of(*runtime::Runtime::instance().devices().front()); }

}  // namespace

bool on_cpu() { return default_kind() == "cpu"; }

int device_count() {
  return static_cast<int>(std::ranges::count(runtime::Runtime::instance().devices(), default_kind(),
                                             [](const auto& device) { return kind_of(*device); }));
}

}  // namespace weft::test
