#pragma once

#include <functional>
#include <random>
#include <span>
#include <vector>

#include "comm/harness/ranks.hpp"

namespace weft::test {

using namespace comm;
using Bytes = std::vector<unsigned char>;
using ByteView = std::span<const unsigned char>;

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = kib * kib;
/// So long that it stays with its sender until it is received, even inside a node.
inline constexpr std::size_t large = (300 * kib) + 1;

/// Bytes that differ from seed to seed and from place to place. A longer run starts as a shorter.
Bytes pattern(std::size_t seed, std::size_t size);
testing::AssertionResult is_pattern(ByteView bytes, std::size_t seed);

/// Bytes that no pattern holds.
Bytes blank(std::size_t size);
testing::AssertionResult is_blank(ByteView bytes);

/// `bytes` in up to `count` consecutive pieces, some of which may be empty.
std::vector<std::span<unsigned char>> cut(std::span<unsigned char> bytes, std::size_t count,
                                          std::mt19937& random);

inline void meet() { world().barrier().wait(); }

/// Waits for what a handler brings about, inside Weft, since after MPI_Init nothing else polls.
bool comes_true(const std::function<bool()>& condition);

/// Runs `body(0)` to `body(count - 1)` at once, while the caller waits inside Weft.
void in_threads(int count, const std::function<void(int)>& body);

/// Whether only this rank's main thread can move its messages.
inline bool lacks_background_progress() { return setup().is_plain; }

inline auto is_message(int source, Tag tag, std::size_t bytes) {
  return testing::FieldsAre(source, tag, bytes, false);
}

}  // namespace weft::test
