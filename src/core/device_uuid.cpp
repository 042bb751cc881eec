#include "core/device_uuid.hpp"

#include "base/hash.hpp"
#include "core/accelerator.hpp"

namespace weft::core {

Uuid uuid_from(std::string_view text) {
  const std::string digits = content_hash(text);
  Uuid uuid{};
  for (std::size_t index = 0; index < uuid.size(); ++index) {
    uuid[index] = static_cast<std::byte>(std::stoi(digits.substr(2 * index, 2), nullptr, 16));
  }
  return uuid;
}

Uuid uuid_of(Device& device) {
  const Accelerator* const gpu = device.accelerator();
  return gpu != nullptr ? gpu->properties().uuid
                        : uuid_from(device.description().model + device.name());
}

}  // namespace weft::core
