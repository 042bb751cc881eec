#include "core/command.hpp"

#include <algorithm>

#include "core/device.hpp"
#include "core/texture.hpp"

namespace weft::core {

void Launch::write_arguments(std::byte* block, Device& device) const {
  std::copy_n(arguments.data(), arguments.size(), block);
  for (const Binding& binding : bindings) {
    const std::byte* const address = binding.texture ? binding.texture->handle_on(device)
                                                     : binding.buffer->address_in(device.place());
    std::memcpy(block + binding.offset, static_cast<const void*>(&address), sizeof address);
  }
}

}  // namespace weft::core
