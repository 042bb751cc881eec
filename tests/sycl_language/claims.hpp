// Statements that must hold both on the host and in a kernel.
#pragma once

#include "sycl_language/shared_array.hpp"

namespace weft::test {

struct Claims {
  int first_false_line = 0;

  void operator()(bool holds, int line = __builtin_LINE()) {
    if (!holds && first_false_line == 0) first_false_line = line;
  }
};

/// Calls `body(claim, one)`. Each work-item loads its own `one`, so what depends on that is neither
/// folded nor kept out of the vector units.
template <class Body>
void expect_everywhere(Body body) {
  Claims on_host;
  body(on_host, 1);
  EXPECT_EQ(on_host.first_false_line, 0) << "on the host";

  constexpr int items = 32;
  const SharedArray<int> lines(items, 1);
  queue().parallel_for(items, [body, line = lines.data()](int at) {
    Claims claims;
    body(claims, line[at]);
    line[at] = claims.first_false_line;
  });
  EXPECT_EQ(lines.values(), std::vector<int>(items, 0)) << "in a kernel";
}

template <class T>
bool same(const T& left, const T& right) {
  return sycl::all(left == right);
}

}  // namespace weft::test
