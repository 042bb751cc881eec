#include "devices/cpu/check/object.hpp"

#include <fmt/core.h>

namespace weft::cpu::check {

std::string Object::describe() const {
  if (!entry) {
    return fmt::format("{} of {} bytes", title, bytes);
  }
  if (title.empty()) {
    return entry->describe();
  }
  return bytes == entry->memory.size()
             ? fmt::format("{}, {}", title, entry->describe())
             : fmt::format("{}, which is {} bytes of {}", title, bytes, entry->describe());
}

std::string describe_place(std::int64_t offset, std::uint64_t length, std::uint64_t object_bytes) {
  const auto distance = static_cast<std::uint64_t>(offset);
  std::string where;
  if (offset < 0) {
    where = ", before the start";
  } else if (distance == object_bytes) {
    where = ", just past the end";
  } else if (distance > object_bytes) {
    where = fmt::format(", {} bytes past the end", distance - object_bytes);
  } else if (length > object_bytes - distance) {
    where = ", across the end";
  }
  return fmt::format("at offset {}{}", offset, where);
}

}  // namespace weft::cpu::check
