#include "devices/cpu/mapping.hpp"

#include <sys/mman.h>

#include "base/error.hpp"
#include "base/units.hpp"

namespace weft::cpu {

Mapping::Mapping(std::size_t bytes) {
  const std::size_t length = bytes + (2 * guard_bytes);
  void* const start =
      mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start != MAP_FAILED) {
    bytes_ = {static_cast<std::byte*>(start) + guard_bytes, bytes};
    if (mprotect(bytes_.data(), bytes, PROT_READ | PROT_WRITE) == 0) {
      return;
    }
    munmap(start, length);
  }
  fail(Cause::out_of_resources, "the system cannot provide {} of working memory for a kernel",
       to_string(Size{bytes}));
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  return *this;
}

Mapping::~Mapping() {
  if (!bytes_.empty()) {
    munmap(bytes_.data() - guard_bytes, bytes_.size() + (2 * guard_bytes));
  }
}

}  // namespace weft::cpu
