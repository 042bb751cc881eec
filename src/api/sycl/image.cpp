// The layouts of images, and their accessors.

#include "api/sycl/image.hpp"

#include <cstring>

#include "api/sycl/group.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/texture.hpp"

// The kernels' own code, compiled for the host.
// NOLINTBEGIN(readability-identifier-naming)
using Words = unsigned __attribute__((vector_size(16)));
extern "C" {
Words __weft_texture_sample(const void* record, unsigned form, unsigned sampler, float x, float y,
                            float z, int layer);
Words __weft_texture_fetch(const void* record, unsigned form, unsigned sampler, int x, int y, int z,
                           int layer);
void __weft_texture_store(const void* record, unsigned form, int x, int y, int plane, Words texel);
}
// NOLINTEND(readability-identifier-naming)

namespace weft::sycl {
namespace {

image::TexelFormat format_of(const abi::Image& image) {
  return {static_cast<image::ChannelOrder>(image.order),
          static_cast<image::ChannelKind>(image.kind), image.channel_bytes};
}

void require_extent(const abi::Image& image) {
  using namespace image_limits;
  const auto [width, height, planes] = image.extent;
  const std::size_t most = image.form == 1 ? row : image.form == 3 ? solid_side : side;
  const std::size_t most_planes = image.form == 3 ? solid_side : layers;
  require(width != 0 && height != 0 && planes != 0 && width <= most && height <= most &&
              planes <= most_planes,
          errc::invalid,
          "an image of {} x {} x {} texels must have sides from 1 to {}, and up to {} planes",
          width, height, planes, most, most_planes);
}

image::TextureRecord record_on_host(abi::Object* object) {
  const auto& accessor = *static_cast<BufferAccessor*>(object);
  image::TextureRecord record = accessor.texture->record();
  record.texels = reinterpret_cast<std::uintptr_t>(accessor.head.address);
  return record;
}

}  // namespace

void lay_out(abi::Image& image, const core::Device* device) {
  require_extent(image);
  const auto [width, height, planes] = image.extent;
  const image::TextureLayout chosen = core::lay_out(format_of(image), {width, height, planes},
                                                    {&device, device != nullptr ? 1U : 0U});
  std::size_t& row = image.row_pitch;
  std::size_t& slice = image.slice_pitch;
  row = row != 0 ? row : chosen.row_pitch;
  require(
      row >= chosen.row_bytes() && row % chosen.format.bytes() == 0 && row <= image_limits::pitch,
      errc::invalid, "a pitch of {} bytes does not suit rows of {} texels of {} bytes", row, width,
      chosen.format.bytes());
  slice = slice != 0 ? slice : row * chosen.plane_rows;
  require(slice % row == 0 && slice / row >= height && slice / row <= UINT32_MAX / planes,
          errc::invalid, "a pitch of {} bytes does not suit slices of {} rows of {} bytes", slice,
          height, row);
}

image::TextureRecord record_of(const abi::Image& image) {
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  const auto [width, height, planes] = image.extent;
  return {.texels = reinterpret_cast<std::uintptr_t>(image.start),
          .layout = {format_of(image), narrow(width), narrow(height), narrow(planes),
                     narrow(image.slice_pitch / image.row_pitch), image.row_pitch},
          .has_sampler = true,
          .sampler = {image.sampler}};
}

extern "C" {

abi::Result weft_sycl_lay_out_image(abi::Object* device, abi::Image* image) noexcept {
  return boundary(
      [&] { lay_out(*image, device != nullptr ? &unwrap<Device>(device).core : nullptr); });
}

abi::Result weft_sycl_make_image_accessor(abi::Object* buffer, abi::Object* group,
                                          const abi::Access* access, const abi::Image* image,
                                          const abi::Properties* properties,
                                          abi::Accessor** accessor) noexcept {
  return boundary([&] {
    auto made =
        make<BufferAccessor>(unwrap<Buffer>(buffer), *access, *properties, group == nullptr);
    Storage& storage = *made->storage;
    std::call_once(storage.has_texture, [&] {
      storage.texture = std::make_shared<core::Texture>(made->memory, record_of(*image));
      // It cannot see what kernels write to an image.
      if (check::is_on()) check::mark_written(made->memory->address_in(core::host), storage.size);
    });
    made->texture = storage.texture;
    if (group != nullptr) unwrap<Group>(group).need(*made);
    *accessor = &made.hand_over()->head;
  });
}

void weft_sycl_sample_image(abi::Object* accessor, unsigned form, const float* place,
                            void* texel) noexcept {
  const image::TextureRecord record = record_on_host(accessor);
  const Words words =
      __weft_texture_sample(&record, form, image::Sampler::own, place[0], place[1], place[2], 0);
  std::memcpy(texel, &words, sizeof words);
}

void weft_sycl_fetch_image(abi::Object* accessor, unsigned form, const int* place,
                           void* texel) noexcept {
  const image::TextureRecord record = record_on_host(accessor);
  const Words words = __weft_texture_fetch(&record, form, 0, place[0], place[1], place[2], 0);
  std::memcpy(texel, &words, sizeof words);
}

void weft_sycl_write_image(abi::Object* accessor, unsigned form, const int* place,
                           const void* texel) noexcept {
  const image::TextureRecord record = record_on_host(accessor);
  Words words;
  std::memcpy(&words, texel, sizeof words);
  __weft_texture_store(&record, form, place[0], place[1], place[2], words);
}

}  // extern "C"
}  // namespace weft::sycl
