#include "core/device_key.hpp"

#include <sys/mman.h>

namespace weft::core {

int DeviceKey::key = none;

// Other threads start without the use of any key.
void DeviceKey::cut() { key = pkey_alloc(0, PKEY_DISABLE_ACCESS); }

void DeviceKey::take_up() {
  was_locked_out_ = pkey_get(key) != 0;
  pkey_set(key, 0);
}

void DeviceKey::put_down() { pkey_set(key, PKEY_DISABLE_ACCESS); }

}  // namespace weft::core
