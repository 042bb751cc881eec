#include "comm/function.hpp"

#include <gtest/gtest.h>

namespace weft::comm {
namespace {

template <std::size_t padding>
void expect_value_semantics() {
  const auto owned = std::make_shared<int>(0);
  int sum = 0;
  Function<int> first = [owned, &sum, calls = std::array<char, padding>{}](int number) mutable {
    sum += number * ++calls[0];
  };
  first(1);
  const Function<int> copy = first;
  Function<int> moved = std::exchange(first, nullptr);
  copy(10);
  moved(100);

  EXPECT_FALSE(first);
  EXPECT_EQ(sum, 221);
  EXPECT_EQ(owned.use_count(), 3);
  moved = nullptr;
  EXPECT_EQ(owned.use_count(), 2);
}

TEST(Function, CopiesAndReleasesAClosureThatFits) { expect_value_semantics<1>(); }
TEST(Function, CopiesAndReleasesAClosureThatDoesNot) { expect_value_semantics<100>(); }

}  // namespace
}  // namespace weft::comm
