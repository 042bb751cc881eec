#pragma once

#include <string_view>
#include <vector>

namespace weft::frontend::sycl {

/// Splits preprocessed C++ into words, literals and single marks, each a part of `source`.
/// Comments and directives, such as line markers, are left out.
std::vector<std::string_view> tokens_of(std::string_view source);

}  // namespace weft::frontend::sycl
