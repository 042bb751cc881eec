#pragma once

#include <memory>
#include <string>

#include "core/check/ledger.hpp"

namespace weft::cpu::check {

/// A range of memory as a kernel may use it: a buffer, an allocation or a variable.
struct Object {
  enum class Kind : std::uint8_t {
    global,
    local,
    unchecked,  ///< Private memory, the program's constants, and Weft's own.
  };

  Kind kind = Kind::unchecked;
  std::uintptr_t start = 0;
  std::uint64_t bytes = 0;
  std::string title;  ///< How the kernel knows it. It may be empty if there is an entry.
  std::shared_ptr<weft::check::Entry> entry;
  /// A GPU would copy it to aligned memory, wherever the application has it.
  bool is_buffer = false;
  bool may_be_written = true;

  /// Null for local memory, and if every byte had a value when the thread came across it.
  weft::check::WrittenBytes* written = nullptr;
  std::uint64_t unwritten_local_bytes = 0;

  [[nodiscard]] bool holds(std::uintptr_t address, std::uint64_t length) const {
    return address - start < bytes && length <= bytes - (address - start);
  }
  [[nodiscard]] bool has_all_values() const {
    return written == nullptr && unwritten_local_bytes == 0;
  }
  [[nodiscard]] bool is_freed() const { return entry && entry->is_freed; }
  [[nodiscard]] std::size_t in_entry(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(entry->memory.data());
  }

  [[nodiscard]] std::string describe() const;
};

/// Such as "at offset 64, just past the end".
std::string describe_place(std::int64_t offset, std::uint64_t length, std::uint64_t object_bytes);

}  // namespace weft::cpu::check
