#pragma once

#include <cstddef>

namespace weft {

constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace weft
