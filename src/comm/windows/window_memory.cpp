#include "comm/windows/window_memory.hpp"

#include <unistd.h>

#include "base/units.hpp"
#include "comm/error.hpp"
#include "core/accelerator.hpp"
#include "core/address_table.hpp"
#include "runtime/language.hpp"
#include "runtime/runtime.hpp"

namespace weft::comm {
namespace {

/// Only CUDA's and SYCL's kernels take a plain address. Other programs are spared a GPU's context.
core::Accelerator* gpu_that_takes_addresses() {
  using runtime::Language;
  if (Language::find(Language::Name::cuda) == nullptr &&
      Language::find(Language::Name::sycl) == nullptr) {
    return nullptr;
  }
  const auto devices = runtime::Runtime::instance().devices();
  return devices.empty() ? nullptr : devices.front()->accelerator();
}

class WindowBlock final : public core::Block {
 public:
  WindowBlock(std::unique_ptr<core::SharedPages> pages, std::size_t bytes)
      : Block(Kind::managed, pages->data(), bytes, nullptr), pages_(std::move(pages)) {
    if (core::Accelerator* const gpu = gpu_that_takes_addresses()) {
      pin_ = gpu->pin({start, size}, false);
    }
  }

  const core::SharedPages* share() override { return pages_.get(); }

 private:
  std::unique_ptr<core::SharedPages> pages_;
  core::Allocation pin_;
};

}  // namespace

Contribution Contribution::allocate(std::size_t bytes) {
  if (const Size most{sysconf(_SC_PHYS_PAGES) * core::page_bytes()}; bytes > most.bytes) {
    refuse(Fault::system, "cannot allocate a window of {}: the machine has {}",
           to_string(Size{bytes}), to_string(most));
  }
  const std::size_t some_bytes = std::max<std::size_t>(bytes, 1);
  const auto block =
      std::make_shared<WindowBlock>(std::make_unique<core::SharedPages>(some_bytes), some_bytes);
  core::AddressTable::instance().add(block);
  const auto strike_off = [block](const void*) { core::AddressTable::instance().remove(*block); };
  return {
      {block->start, bytes}, block->share(), std::shared_ptr<const void>(block.get(), strike_off)};
}

}  // namespace weft::comm
