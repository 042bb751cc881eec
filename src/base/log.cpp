#include "base/log.hpp"

#include <cstdio>

namespace weft {

void tell_user(std::string_view message) noexcept {
  std::fprintf(stderr, "weft: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace weft
