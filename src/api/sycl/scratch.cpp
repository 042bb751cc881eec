// The memory in which a reduction's groups leave their results. Allocating on a GPU takes longer
// than many a kernel, so blocks are used again.

#include <bit>
#include <cstring>

#include "api/sycl/group.hpp"

namespace weft::sycl {
namespace {

class Spares {
 public:
  static Spares& instance() {
    static auto* const spares = new Spares;
    return *spares;
  }

  std::shared_ptr<void> take(core::Device& device, std::size_t bytes) {
    require(bytes <= device.limits().buffer_bytes, errc::memory_allocation,
            "a reduction needs {} bytes for its groups' results, and {} cannot give so many", bytes,
            device.name());
    const Kind kind{&device, std::bit_ceil(std::max(bytes, least_bytes))};
    core::Allocation block = find(kind);
    if (!block) block = allocate(device, kind.second);
    // A kernel that faults may leave its count, but a GPU runs nothing after that.
    if (device.place() == core::host) std::memset(block.get(), 0, counter_bytes);
    void* const start = block.get();
    return {start, [this, kind, block = std::move(block)](void*) mutable {
              const std::scoped_lock hold(mutex_);
              auto& spares = blocks_[kind];
              if (spares.size() * kind.second < ample_bytes) spares.push_back(std::move(block));
            }};
  }

 private:
  using Kind = std::pair<const core::Device*, std::size_t>;

  static constexpr std::size_t counter_bytes = 8;
  static constexpr std::size_t least_bytes = 1 << 10;
  static constexpr std::size_t ample_bytes = 16 << 20;  ///< To keep, of each size.

  core::Allocation find(const Kind& kind) {
    const std::scoped_lock hold(mutex_);
    std::vector<core::Allocation>& spares = blocks_[kind];
    if (spares.empty()) return {};
    core::Allocation block = std::move(spares.back());
    spares.pop_back();
    return block;
  }

  static core::Allocation allocate(core::Device& device, std::size_t bytes) {
    core::Allocation block = device.allocate(bytes);
    if (device.place() != core::host) {
      std::make_shared<core::Queue>(device, core::Queue::Options{})
          ->run(core::Fill{core::Region::at(block.get()), {counter_bytes, 1, 1}, {std::byte{0}}});
    }
    return block;
  }

  std::mutex mutex_;
  std::map<Kind, std::vector<core::Allocation>> blocks_;
};

}  // namespace
extern "C" {

abi::Result weft_sycl_scratch(abi::Object* group, std::size_t bytes, void** memory) noexcept {
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    std::shared_ptr<void> block = Spares::instance().take(described.target->device.core, bytes);
    *memory = block.get();
    described.scratch.push_back(std::move(block));
  });
}

}  // extern "C"
}  // namespace weft::sycl
