#pragma once

#include <exception>
#include <vector>

#include "comm/channel.hpp"
#include "gather_scatter/planning/list.hpp"

namespace weft::gs {

/// A step of a crystal router. The ranks that are still together part in two halves, and each hands
/// to its partner what is bound for the other half.
struct Split {
  int middle = 0;
  bool is_low = false;
  /// The first is the partner. The rank that an odd number leaves over is another rank's second.
  std::vector<int> peers;
  int first = 0;  ///< Of the ranks that were together.
  int end = 0;

  [[nodiscard]] bool keeps(int rank) const { return is_in(rank, is_low); }
  [[nodiscard]] bool hands_over(int rank) const { return is_in(rank, !is_low); }

 private:
  [[nodiscard]] bool is_in(int rank, bool low_half) const {
    return low_half ? first <= rank && rank < middle : middle <= rank && rank < end;
  }
};

/// The talk between ranks that plan together. If one gives up, with an exception, all do.
class Parley {
 public:
  /// Collective.
  explicit Parley(comm::Channel& channel);
  Parley(const Parley&) = delete;
  Parley& operator=(const Parley&) = delete;
  ~Parley();

  [[nodiscard]] comm::Channel& channel() const { return channel_; }
  [[nodiscard]] std::vector<Split> splits() const;

  /// Of all ranks.
  [[nodiscard]] std::int64_t most(std::int64_t own) const;

  /// Returns what each peer has sent. Those for which `sent` has no entry get nothing.
  template <class T>
  [[nodiscard]] std::vector<List<T>> swap(std::span<const int> peers,
                                          const std::vector<std::span<const T>>& sent) const {
    std::vector<comm::Collectives::Letter> letters(peers.size());
    for (std::size_t index = 0; index < peers.size(); ++index) {
      letters[index] = {peers[index],
                        index < sent.size() ? std::as_bytes(sent[index]) : comm::Bytes()};
    }
    std::vector<List<T>> received(peers.size());
    channel_.collectives().swap(ticket_, letters, [&](std::size_t index, std::size_t bytes) {
      return std::as_writable_bytes(
          std::span(received[index] = List<T>::of_size(bytes / sizeof(T))));
    });
    return received;
  }

 private:
  comm::Channel& channel_;
  comm::Collectives::Ticket ticket_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace weft::gs
