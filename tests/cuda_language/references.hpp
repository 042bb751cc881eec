#pragma once

#include <string_view>

namespace weft::test {

using Reference = long double (*)(long double x, long double y, int n);

/// The exact value of an expression in math_test.cu.
Reference reference_for(std::string_view expression);

}  // namespace weft::test
