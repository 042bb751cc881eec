#include "core/stream_copy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace weft::core {
namespace {

TEST(StreamCopy, CopiesExactlyItsRangeWhateverTheAlignment) {
  std::vector<std::byte> source(400);
  std::ranges::generate(source, [next = 0]() mutable { return std::byte((++next % 251) + 1); });
  for (std::size_t start = 0; start < 70; ++start) {
    for (const std::size_t size : {0, 1, 63, 64, 65, 127, 128, 300}) {
      std::vector<std::byte> target(source.size());
      std::vector<std::byte> expected = target;
      std::copy_n(&source[3], size, &expected[start]);

      stream_copy(&target[start], &source[3], size);

      ASSERT_EQ(target, expected) << size << " bytes at " << start;
    }
  }
}

}  // namespace
}  // namespace weft::core
