#include "core/device.hpp"

namespace weft::core {

Allocation Device::make_texture(const image::TextureRecord& record) {
  return {reinterpret_cast<std::byte*>(new image::TextureRecord(record)),
          [](std::byte* made) { delete reinterpret_cast<image::TextureRecord*>(made); }};
}

}  // namespace weft::core
