#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "core/allocation.hpp"
#include "core/command.hpp"
#include "image/texture.hpp"

namespace weft::core {

/// A way for kernels to see a buffer as texels. Thread-safe.
class Texture {
 public:
  /// `record` lacks only the address of the texels, which are at the start of `buffer`.
  Texture(std::shared_ptr<Buffer> buffer, const image::TextureRecord& record)
      : buffer_(std::move(buffer)), record_(record) {}

  [[nodiscard]] const std::shared_ptr<Buffer>& buffer() const { return buffer_; }
  [[nodiscard]] const image::TextureRecord& record() const { return record_; }
  [[nodiscard]] const image::TextureLayout& layout() const { return record_.layout; }

  /// What the kernels of `device` know it by. The first call gives the buffer storage there.
  const std::byte* handle_on(Device& device);

 private:
  std::shared_ptr<Buffer> buffer_;
  image::TextureRecord record_;
  std::mutex mutex_;
  std::vector<std::pair<const Device*, Allocation>> records_;
};

/// Pads rows and planes as the texture units of `devices` want them.
image::TextureLayout lay_out(image::TexelFormat format, const Extent& texels,
                             std::span<const Device* const> devices);

/// Where the texel at `origin` and those after it lie in `whole`, which starts with the first.
Region texels_from(const Extent& origin, const image::TextureLayout& layout, Region whole);

}  // namespace weft::core
