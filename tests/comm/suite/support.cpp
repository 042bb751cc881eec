#include "comm/suite/support.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>

#include "support/eventually.hpp"

namespace weft::test {
namespace {

constexpr unsigned char blank_byte = 0xff;
constexpr std::size_t period = 65521;  // A prime, so that a misplaced chunk shows.

/// Tests are not optimised, so patterns are copied from here and not computed.
const Bytes& noise() {
  static const Bytes bytes = [] {
    std::minstd_rand random;
    Bytes made(period);
    for (unsigned char& byte : made) {
      byte = random() % blank_byte;
    }
    return made;
  }();
  return bytes;
}

testing::AssertionResult is_same(ByteView actual, ByteView expected) {
  if (actual.empty() || std::memcmp(actual.data(), expected.data(), actual.size()) == 0) {
    return testing::AssertionSuccess();
  }
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  return testing::AssertionFailure() << "byte " << got - actual.begin() << " of " << actual.size()
                                     << " is " << int{*got} << " and not " << int{*wanted};
}

}  // namespace

Bytes pattern(std::size_t seed, std::size_t size) {
  Bytes bytes(size);
  std::size_t from = seed * 7919 % period;
  for (std::size_t done = 0; done < size; from = 0) {
    const std::size_t step = std::min(size - done, period - from);
    std::memcpy(&bytes[done], &noise()[from], step);
    done += step;
  }
  return bytes;
}

testing::AssertionResult is_pattern(ByteView bytes, std::size_t seed) {
  return is_same(bytes, pattern(seed, bytes.size()));
}

Bytes blank(std::size_t size) {
  Bytes bytes(size, blank_byte);
  return bytes;
}

testing::AssertionResult is_blank(ByteView bytes) { return is_same(bytes, blank(bytes.size())); }

std::vector<std::span<unsigned char>> cut(std::span<unsigned char> bytes, std::size_t count,
                                          std::mt19937& random) {
  std::vector<std::span<unsigned char>> pieces;
  for (; count > 1; --count) {
    const std::size_t size = std::min(bytes.size(), random() % ((2 * bytes.size() / count) + 1));
    pieces.push_back(bytes.first(size));
    bytes = bytes.subspan(size);
  }
  pieces.push_back(bytes);
  return pieces;
}

bool comes_true(const std::function<bool()>& condition) {
  return eventually([&] {
    std::ignore = world().try_probe(any_source, any_tag);
    return condition();
  });
}

void in_threads(int count, const std::function<void(int)>& body) {
  constexpr Tag all_done = 1'000'000;
  const Event end = world().receive({}, rank(), all_done);
  std::atomic<int> running = count;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      EXPECT_NO_THROW(body(index));
      if (--running == 0) {
        world().send({}, rank(), all_done);
      }
    });
  }
  end.wait();
}

}  // namespace weft::test
