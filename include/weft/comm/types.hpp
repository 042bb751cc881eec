#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

/// The plain values of <weft/comm.hpp>. Programs hold their numbers and layouts, so these never
/// change.
namespace weft::comm {

/// Any number from 0 up.
using Tag = std::int64_t;

inline constexpr int any_source = -1;
inline constexpr Tag any_tag = -1;

/// The two ranks of a connection.
inline constexpr int server_rank = 0;
inline constexpr int client_rank = 1;

/// A send of up to this many bytes ends without waiting for its receive, and the handler of an
/// active message finds them in Message::data.
inline constexpr std::size_t eager_limit = 8192;
/// Of an active message.
inline constexpr std::size_t header_limit = 128;

enum class Fault : std::uint8_t {
  invalid_argument,
  invalid_state,
  wrong_rank,
  outside_window,
  truncated,    ///< The buffer holds the first part of the message, and the rest is gone.
  peer_lost,    ///< It was killed, or was silent until the deadline.
  peer_left,    ///< It closed its communicator.
  mismatch,     ///< The ranks disagree about a collective, or one of them could not take part.
  rejected,     ///< By a listener, or by its full backlog.
  unreachable,  ///< Nothing answers at the address.
  dependency_failed,
  unsupported,
  system,
};

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message, int rank = any_source)
      : std::runtime_error(message), fault_(fault), rank_(rank) {}

  [[nodiscard]] Fault fault() const { return fault_; }
  /// The peer that the fault is about, or `any_source`.
  [[nodiscard]] int rank() const { return rank_; }

 private:
  Fault fault_;
  int rank_;
};

/// How an operation ended. The first three are of the message that it received, read or probed.
struct Status {
  int source = any_source;
  Tag tag = any_tag;
  std::size_t bytes = 0;
  bool is_cancelled = false;

  template <class T>
  [[nodiscard]] std::size_t count() const {
    return bytes / sizeof(T);
  }
};

/// How two values become one. The bitwise ones are for integers.
enum class Reduction : std::uint8_t {
  sum,
  product,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  replace,  ///< Only for atomics.
  /// The leading binary digits that both have, with 0 as no value. Only for gather-scatter.
  common_prefix,
};

enum class Scalar : std::uint8_t { int32, uint32, int64, uint64, float32, float64 };

/// What a thread does until its operation ends.
enum class Waiting : std::uint8_t { poll_then_sleep, poll, sleep };

/// One of a window's counters of notified puts.
struct Notice {
  std::uint32_t slot = 0;
};

}  // namespace weft::comm
