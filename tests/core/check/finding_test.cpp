#include <gtest/gtest.h>

#include "core/check/finding_file.hpp"

namespace weft::check {
namespace {

Finding race() {
  return {.fault = Fault::race,
          .deed = {"write of 4 bytes", "blur", "é.cu", 12, WorkItem{{33, 0, 0}, {1}, {1}}},
          .other = Deed{"read of 4 bytes", "blur", "é.cu", 9},
          .allocation = "local variable 'tile' of 64 bytes",
          .count = 5,
          .rank = 2};
}

TEST(Finding, ItsTextNamesAllThatIsKnown) {
  EXPECT_EQ(to_text(race()), R"(data race in kernel 'blur' at é.cu:12
  what:       write of 4 bytes by work-item (33, 0, 0), which is (1, 0, 0) of group (1, 0, 0)
  allocation: local variable 'tile' of 64 bytes
  against:    read of 4 bytes, in kernel 'blur' at é.cu:9
  rank:       2)");
}

TEST(Finding, ItComesThroughAFileWholeOrNotAtAll) {
  std::string bytes = encode(race());
  bytes.replace(0, encode_count(0).size(), encode_count(UINT64_MAX));

  EXPECT_EQ(to_text(decode_finding(bytes).value()), to_text(race()));
  EXPECT_EQ(decode_finding(bytes)->count, UINT64_MAX);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(decode_finding(bytes.substr(0, size))) << size;
  }
}

TEST(Finding, TwoKernelsShareALineUnlessTheirSourcesHaveNoName) {
  Finding first = race();
  Finding second = race();
  second.deed.kernel = "sharpen";
  EXPECT_EQ(key_of(first), key_of(second));

  first.deed.file = second.deed.file = "program.cl";
  EXPECT_NE(key_of(first), key_of(second));
}

}  // namespace
}  // namespace weft::check
