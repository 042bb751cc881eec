#pragma once

namespace weft::math {

template <class T>
concept Complex = requires(T value) { value.imag(); };

}  // namespace weft::math
