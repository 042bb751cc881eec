#pragma once

#include <string_view>

namespace weft::test {

/// Which of the results that an approximate instruction may give its model chooses.
enum class Bias : signed char { lowest = -1, nearest = 0, highest = 1 };

void set_bias(Bias bias);

/// A host function that stands in for the intrinsic `llvm.nvvm.NAME`. Throws if there is none.
void* model_of(std::string_view name);

}  // namespace weft::test
