#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <span>

#include "core/dump/listing.hpp"

namespace weft::core {

class Device;
class SharedPages;

/// Memory that the application knows by its address. What owns the storage derives from this.
struct Block {
  enum class Kind : std::uint8_t {
    device,
    pooled,      ///< Device memory that is allocated and freed in the order of a queue.
    variable,    ///< Of a program that a device has loaded.
    imported,    ///< Device memory of another process.
    mapped,      ///< Addresses at which the application maps device memory itself.
    buffer,      ///< The storage of a buffer whose address the application has asked for.
    managed,     ///< For the host and every device alike.
    pinned,      ///< Host memory that Weft allocated.
    registered,  ///< Host memory that the application allocated.
  };

  Block(Kind kind, void* start, std::size_t size, Device* device)
      : kind(kind), start(static_cast<std::byte*>(start)), size(size), device(device) {
    listing_.name([this] { return noun(); });
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  [[nodiscard]] bool is_host_memory() const {
    return kind == Kind::pinned || kind == Kind::registered;
  }
  /// For people.
  [[nodiscard]] const char* noun() const {
    constexpr std::array nouns{"device memory",   "pool",          "variable",
                               "imported memory", "mapped memory", "buffer",
                               "managed memory",  "pinned memory", "registered memory"};
    return nouns.at(static_cast<std::size_t>(kind));
  }
  /// How much of the block lies at or after `address`, which is inside it.
  [[nodiscard]] std::size_t bytes_from(const void* address) const {
    return start + size - static_cast<const std::byte*>(address);
  }

  /// For a block that is dealt out in parts: the one that holds `address`, which is empty if none
  /// does.
  [[nodiscard]] virtual std::optional<std::span<std::byte>> part_at(const void* /*address*/) const {
    return std::nullopt;
  }

  /// Whether a reset of its device in another language leaves it alone.
  [[nodiscard]] virtual bool outlasts_resets() const { return false; }

  /// Lets other processes map the block, for as long as it lasts. Null if that cannot be done.
  /// It may wait for the device.
  virtual const SharedPages* share() { return nullptr; }

  Kind kind;
  std::byte* start;
  std::size_t size;
  Device* device;  ///< That it was made for. Null if it belongs to the whole process.

 private:
  dump::Listing listing_{kind == Kind::pooled ? dump::Kind::reservation : dump::Kind::allocation,
                         size};
};

/// The blocks of the process, by address. All functions are thread-safe.
class AddressTable {
 public:
  static AddressTable& instance();

  /// Returns false, and adds nothing, if the block overlaps another.
  bool add(std::shared_ptr<Block> block);
  /// The block that holds `address`, or null.
  [[nodiscard]] std::shared_ptr<Block> find(const void* address) const;
  /// The same, but of a block that is dealt out in parts, only the part.
  [[nodiscard]] std::shared_ptr<Block> find_allocation(const void* address) const;
  /// Returns false if another thread has removed it first.
  bool remove(const Block& block);
  void remove_if(const std::function<bool(const Block&)>& is_doomed);

  /// No block has ever been larger, so this bounds the indices that a kernel can validly use.
  [[nodiscard]] std::uint64_t largest_bytes() const {
    return largest_bytes_.load(std::memory_order_relaxed);
  }
  /// For memory that kernels can reach but that is not in the table.
  void raise_largest_bytes(std::uint64_t bytes);

 private:
  mutable std::shared_mutex mutex_;
  std::map<const void*, std::shared_ptr<Block>> blocks_;
  alignas(64) std::atomic<std::uint64_t> largest_bytes_ = 0;  ///< Every launch reads it.
};

}  // namespace weft::core
