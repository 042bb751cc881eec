#include "devices/nvidia/mailbox.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>

#include "image/print.hpp"

namespace weft::test {
namespace {

using image::GpuLetter;
using image::GpuRing;

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class Mailbox : public testing::Test {
 protected:
  /// Of a format that prints one string.
  void post(const std::string& format, const std::string& word, GpuLetter::Kind kind = {}) {
    const image::PrintArgument type{image::PrintArgument::Kind::string, 8, 1};
    GpuLetter head{.format_bytes = static_cast<std::uint32_t>(format.size() + 1),
                   .argument_bytes = sizeof type + 8,
                   .kind = kind};
    const std::uint64_t offset = sizeof head + head.format_bytes + head.argument_bytes;
    head.bytes = ((offset + word.size()) / sizeof head + 1) * sizeof head;
    std::string letter = bytes_of(head) + format + '\0' + bytes_of(type) + bytes_of(offset) + word;
    letter.resize(head.bytes);
    for (const char byte : letter) {
      ring->bytes[placed++ % GpuRing::capacity] = static_cast<std::byte>(byte);
    }
  }

  bool deliver() {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const bool has_failed_assertion = nvidia::deliver_letters(*ring, stdout, stderr);
    output = testing::internal::GetCapturedStdout();
    errors = testing::internal::GetCapturedStderr();
    return has_failed_assertion;
  }

  std::unique_ptr<GpuRing> ring = std::make_unique<GpuRing>();
  std::uint64_t placed = 0;
  std::string output;
  std::string errors;
};

TEST_F(Mailbox, LettersGoRoundTheEndOfTheRingAndLeaveItBlank) {
  ring->consumed = placed = GpuRing::capacity - 32;
  post("%s, ", "over the end of the ring");
  post("%s\n", "and on");

  EXPECT_FALSE(deliver());
  EXPECT_EQ(output, "over the end of the ring, and on\n");
  EXPECT_EQ(ring->consumed, placed);
  const auto is_blank = [](std::byte byte) { return byte == std::byte{0}; };
  EXPECT_TRUE(std::ranges::all_of(std::span(ring->bytes).first(256), is_blank));
  EXPECT_TRUE(std::ranges::all_of(std::span(ring->bytes).last(256), is_blank));
}

TEST_F(Mailbox, AFailedAssertionGoesToStandardError) {
  post("Assertion `%s` failed.\n", "x > 0", GpuLetter::Kind::failed_assertion);

  EXPECT_TRUE(deliver());
  EXPECT_EQ(errors, "Assertion `x > 0` failed.\n");
}

TEST_F(Mailbox, LostOutputIsReportedOnce) {
  ring->has_lost = 1;
  deliver();
  EXPECT_THAT(errors, testing::HasSubstr("some output of kernels is lost"));
  deliver();
  EXPECT_EQ(errors, "");
}

}  // namespace
}  // namespace weft::test
