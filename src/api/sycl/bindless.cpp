// The memory of bindless images, which is USM, and their handles.

#include <map>
#include <mutex>

#include "api/sycl/image.hpp"
#include "api/sycl/queue.hpp"
#include "api/sycl/usm.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"

namespace weft::sycl {
namespace {

/// What the program knows by a number.
template <class Value>
class Table {
 public:
  static Table& instance() {
    static auto* const table = new Table;
    return *table;
  }

  void add(const void* key, Value value) {
    const std::scoped_lock hold(mutex_);
    all_.insert_or_assign(key, std::move(value));
  }
  Value get(const void* key, const char* noun) {
    const std::scoped_lock hold(mutex_);
    return find(key, noun)->second;
  }
  Value take(const void* key, const char* noun) {
    const std::scoped_lock hold(mutex_);
    return std::move(all_.extract(find(key, noun)).mapped());
  }

 private:
  auto find(const void* key, const char* noun) {
    const auto found = all_.find(key);
    require(found != all_.end(), errc::invalid, "{} is not a live {}", key, noun);
    return found;
  }

  std::mutex mutex_;
  std::map<const void*, Value> all_;
};

using Images = Table<abi::Image>;
using Textures = Table<std::shared_ptr<std::byte>>;

}  // namespace

extern "C" {

abi::Result weft_sycl_allocate_image(abi::Object* device, abi::Object* context,
                                     abi::Image* image) noexcept {
  return boundary([&] {
    const auto& owner = unwrap<Device>(device);
    lay_out(*image, &owner.core);
    const std::size_t bytes = image->slice_pitch * image->extent[2];
    image->start =
        allocate_usm(core::Block::Kind::device, bytes, owner.core.limits().texture_alignment, owner,
                     unwrap<Context>(context));
    require(image->start != nullptr, errc::memory_allocation,
            "{} has no room for an image of {} bytes", owner.core.name(), bytes);
    Images::instance().add(image->start, *image);
  });
}

abi::Result weft_sycl_find_image(const void* start, abi::Image* image) noexcept {
  return boundary([&] { *image = Images::instance().get(start, "image_mem_handle"); });
}

abi::Result weft_sycl_free_image(void* start, abi::Object* context) noexcept {
  return boundary([&] {
    if (start == nullptr) return;
    Images::instance().take(start, "image_mem_handle");
    free_usm(start, unwrap<Context>(context));
  });
}

int weft_sycl_nearness_to_device(const void* memory) noexcept {
  const auto block = core::AddressTable::instance().find(memory);
  if (!block) return 0;
  if (block->is_host_memory()) return 1;
  return block->kind == core::Block::Kind::managed ? 2 : 3;
}

abi::Result weft_sycl_make_texture(const abi::Image* image, abi::Object* device,
                                   std::uint64_t* handle) noexcept {
  return boundary([&] {
    const image::TextureRecord record = record_of(*image);
    const image::TextureLayout& layout = record.layout;
    require(core::AddressTable::instance().find(image->start) &&
                record.texels % layout.format.bytes() == 0,
            errc::invalid, "{} is not in USM, or is not aligned to its texels", image->start);
    const std::size_t span = layout.bytes() - layout.row_pitch + layout.row_bytes();
    require_inside_allocation(record.texels, span);
    if (check::is_on()) check::mark_written(image->start, span);  // It cannot see kernels write.
    core::Allocation made = unwrap<Device>(device).core.make_texture(record);
    const void* const address = made.get();
    Textures::instance().add(address, std::move(made));
    *handle = reinterpret_cast<std::uintptr_t>(address);
  });
}

abi::Result weft_sycl_destroy_texture(std::uint64_t handle) noexcept {
  return boundary([&] {
    const auto record = Textures::instance().take(reinterpret_cast<void*>(handle), "image handle");
    runtime::keep_until_done(pending_work(), record);
  });
}

}  // extern "C"
}  // namespace weft::sycl
