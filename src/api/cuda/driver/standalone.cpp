// What only libcuda.so.1 has.

#include "core/device_key.hpp"
#include "runtime/runtime.hpp"

namespace {

[[gnu::constructor]] void become_driver() {
  weft::runtime::Runtime::act_as_driver();
  weft::core::DeviceKey::cut();
}

}  // namespace
