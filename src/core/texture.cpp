#include "core/texture.hpp"

#include <algorithm>
#include <numeric>

#include "base/round_up.hpp"
#include "core/device.hpp"

namespace weft::core {

const std::byte* Texture::handle_on(Device& device) {
  const std::scoped_lock hold(mutex_);
  for (const auto& [user, record] : records_) {
    if (user == &device) {
      return record.get();
    }
  }
  image::TextureRecord record = record_;
  record.texels = reinterpret_cast<std::uintptr_t>(buffer_->address_in(device.place()));
  return records_.emplace_back(&device, device.make_texture(record)).second.get();
}

image::TextureLayout lay_out(image::TexelFormat format, const Extent& texels,
                             std::span<const Device* const> devices) {
  std::uint64_t row_step = 1;
  std::uint64_t plane_step = 1;
  for (const Device* const device : devices) {
    row_step = std::max<std::uint64_t>(row_step, device->limits().texture_row_alignment);
    plane_step = std::max<std::uint64_t>(plane_step, device->limits().texture_alignment);
  }
  const auto [width, height, planes] = texels;
  if (planes == 1) {
    plane_step = 1;
  } else if (height == 1) {
    row_step = std::max(row_step, plane_step);
  }
  const std::uint64_t row_pitch = round_up(width * format.bytes(), row_step);
  const std::uint64_t rows = round_up(height, plane_step / std::gcd(row_pitch, plane_step));
  return {.format = format,
          .width = static_cast<std::uint32_t>(width),
          .height = static_cast<std::uint32_t>(height),
          .planes = static_cast<std::uint32_t>(planes),
          .plane_rows = static_cast<std::uint32_t>(rows),
          .row_pitch = row_pitch};
}

Region texels_from(const Extent& origin, const image::TextureLayout& layout, Region whole) {
  whole.row_pitch = layout.row_pitch;
  whole.slice_pitch = layout.plane_pitch();
  whole.start += whole.offset_of(origin[1], origin[2]) + (origin[0] * layout.format.bytes());
  return whole;
}

}  // namespace weft::core
