#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "comm/progress.hpp"

namespace weft::comm {

/// Counts the work that something must outlast.
class Tally {
 public:
  class Token {
   public:
    Token() = default;
    Token(const Token& other) : tally_(other.tally_) {
      if (tally_ != nullptr) {
        tally_->state_ += one;
      }
    }
    Token(Token&& other) noexcept : tally_(std::exchange(other.tally_, nullptr)) {}
    Token& operator=(Token other) noexcept {
      std::swap(tally_, other.tally_);
      return *this;
    }
    ~Token() {
      if (tally_ != nullptr && tally_->state_.fetch_sub(one) == closed + one) {
        Progress::announce();
      }
    }

    explicit operator bool() const { return tally_ != nullptr; }

   private:
    friend class Tally;

    Tally* tally_ = nullptr;
  };

  Token take() {
    Token token;
    token.tally_ = this;
    state_ += one;
    return token;
  }

  /// Empty once the tally is closed.
  Token take_if_open() {
    Token token = take();
    return is_closed() ? Token() : std::move(token);
  }

  [[nodiscard]] bool is_closed() const { return (state_ & closed) != 0; }

  /// Waits until no token is left. Returns false at the deadline.
  bool close(Clock::time_point deadline = Clock::time_point::max()) {
    state_ |= closed;
    return Progress::wait_until([this] { return state_ == closed; }, deadline);
  }

 private:
  // In one word, since the tally may be gone as soon as the count reaches zero.
  static constexpr std::uint64_t closed = 1;
  static constexpr std::uint64_t one = 2;

  std::atomic<std::uint64_t> state_ = 0;
};

}  // namespace weft::comm
