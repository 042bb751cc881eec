#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace weft::core {

/// A block of memory, and the way to give it back. The host may be unable to reach its address.
using Allocation = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Host memory at image::memory_alignment. A large block takes up pages only once they are touched,
/// and asks for huge ones.
Allocation allocate_on_host(std::size_t bytes);

}  // namespace weft::core
