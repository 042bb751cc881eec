#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "base/demangle.hpp"
#include "core/dump/listing.hpp"
#include "image/image.hpp"

namespace weft::core {

using Extent = std::array<std::uint64_t, 3>;

constexpr std::uint64_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

/// A kernel whose code one device has loaded. The code stays for as long as any of its kernels.
class Kernel {
 public:
  struct Traits {
    std::uint64_t local_bytes = 0;     ///< Of its own variables, in each group.
    std::uint64_t private_bytes = 0;   ///< Of one work-item.
    std::uint32_t group_multiple = 1;  ///< Groups of a multiple of this waste no lanes.
    std::uint32_t registers = 0;       ///< Of one work-item, where they limit a group's size.
    std::uint32_t group_items = std::numeric_limits<std::uint32_t>::max();  ///< At most.
  };

  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  [[nodiscard]] const image::Kernel& signature() const { return signature_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }

  /// A fast shape whose sides divide those of `items`, none of which is 0.
  [[nodiscard]] virtual image::GroupShape choose_group_shape(const Extent& items) const = 0;

  /// How many such groups a compute unit holds at a time, if the hardware sets a limit.
  [[nodiscard]] virtual std::optional<std::uint32_t> resident_groups(
      std::uint32_t /*group_items*/, std::uint64_t /*dynamic_local_bytes*/) const {
    return std::nullopt;
  }

 protected:
  Kernel(image::Kernel signature, Traits traits)
      : signature_(std::move(signature)), traits_(traits) {
    listing_.name([this] { return demangle(signature_.name); });
  }

 private:
  image::Kernel signature_;
  Traits traits_;
  dump::Listing listing_{dump::Kind::kernel};
};

/// An executable image that one device has loaded, in the order of the image's lists.
struct Program {
  std::vector<std::shared_ptr<const Kernel>> kernels;
  /// In the device's memory. Each keeps its storage alive.
  std::vector<std::shared_ptr<std::byte>> variables;
};

}  // namespace weft::core
