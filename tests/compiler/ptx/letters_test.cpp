#include "compiler/ptx/library/letters.cuh"

#include <gmock/gmock.h>

#include <cstring>
#include <memory>

namespace weft::ptx::letters {
namespace {

template <class T>
std::string packed(T value) {
  const PrintArgument type = {std::is_pointer_v<T> ? Kind::string : Kind::integer, sizeof value, 1};
  return std::string(reinterpret_cast<const char*>(&type), sizeof type) +
         std::string(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Writes a letter across the end of a ring, and formats it as the host does.
template <class... Values>
std::string printed(const char* format, Values... values) {
  const std::string arguments = (std::string() + ... + packed(values));
  const GpuLetter header = {0, static_cast<uint32_t>(std::strlen(format) + 1),
                            static_cast<uint32_t>(arguments.size())};
  const auto ring = std::make_unique<GpuRing>();
  const uint32_t start = (3 * GpuRing::capacity) - (2 * sizeof header);
  const uint32_t end = compose({}, header, format, arguments.data());
  EXPECT_EQ(compose({ring.get(), start, end}, header, format, arguments.data()), end);

  std::vector<std::byte> letter(end);
  for (uint64_t at = 0; at < end; ++at) letter[at] = ring->bytes[(start + at) % GpuRing::capacity];
  const std::span carried(&letter[sizeof header + header.format_bytes], arguments.size());
  for (std::size_t at = 0; at < carried.size();) {
    const auto type = unaligned<PrintArgument>(reinterpret_cast<char*>(&carried[at]));
    at += sizeof type;
    if (type.kind == Kind::string) {
      const std::byte* text =
          &letter.at(unaligned<uint64_t>(reinterpret_cast<char*>(&carried[at])));
      std::memcpy(&carried[at], static_cast<const void*>(&text), sizeof text);
    }
    at += type.element_bytes;
  }
  return image::format_print(reinterpret_cast<char*>(&letter[sizeof header]), carried);
}

TEST(Letters, CarryTheTextsThatTheyPrint) {
  EXPECT_EQ(printed("100%% %s, %-4ld|%6s%s.", "first", 7L, "next", ""), "100% first, 7   |  next.");
  EXPECT_EQ(printed("%s", static_cast<const char*>(nullptr)), "(null)");
}

TEST(Letters, NeverFollowAPointerThatIsNotPrintedAsText) {
  const auto* wild = reinterpret_cast<const char*>(0x1234);
  EXPECT_EQ(printed("%%s %p %*d %s", wild, 3, 5, "end", wild), "%s 0x1234   5 end");
}

TEST(Letters, ReadNoMoreOfATextThanItsPrecision) {
  const auto* wild = reinterpret_cast<const char*>(0x1234);
  EXPECT_EQ(printed("%.0s%.*s%5.2s|%.*s", wild, 0, wild, "abc", -1, "all"), "   ab|all");
}

}  // namespace
}  // namespace weft::ptx::letters
