#pragma once

#include <atomic>
#include <cstdint>
#include <string>

/// What SIGUSR2 prints when WEFT_DUMP_ON_SIGNAL is on.
namespace weft::dump {

enum class Kind : std::uint8_t {
  queue,
  buffer,
  allocation,
  reservation,
  kernel,
  event,
  graph,
  communicator,
  window,
  message,  ///< An event of communication that has a name.
  wait,     ///< Of a thread.
};

/// Installs the handler if the setting asks for it. Only objects made afterwards are listed.
/// `rank` is negative in a process that no launcher has started.
void start(int rank);

/// Keeps its owner in the dump. With the setting off, each function is one branch.
class Listing {
 public:
  explicit Listing(Kind kind, std::uint64_t bytes = 0) {
    if (is_on.load(std::memory_order_relaxed)) [[unlikely]] {
      open(kind, bytes);
    }
  }
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  ~Listing() {
    if (number_ != 0) [[unlikely]] {
      close();
    }
  }

  /// `make` gives the name, if one is needed.
  void name(const auto& make) const {
    if (number_ != 0) [[unlikely]] {
      rename(make());
    }
  }
  /// The same, for an event of communication that is under way.
  void name_message(const auto& make) const {
    if (number_ != 0) [[unlikely]] {
      rename(make());
      become(Kind::message);
    }
  }
  void wait_for(const Listing& event) const {
    if (number_ != 0) [[unlikely]] {
      follow(event);
    }
  }

  /// 0 if it is not listed.
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  friend void start(int rank);

  void open(Kind kind, std::uint64_t bytes);
  void close() const;
  void rename(std::string name) const;
  void become(Kind kind) const;
  void follow(const Listing& event) const;

  static std::atomic<bool> is_on;
  std::uint64_t number_ = 0;
};

/// Lists the calling thread as waiting. Of several inside each other, the outermost speaks.
class Waiting {
 public:
  explicit Waiting(const Listing& event) { listing_.wait_for(event); }
  explicit Waiting(const char* what) {
    listing_.name([what] { return what; });
  }

 private:
  Listing listing_{Kind::wait};
};

}  // namespace weft::dump
