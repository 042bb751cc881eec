#pragma once

#include <optional>

#include "comm/windows/window_post.hpp"

namespace weft::comm {

/// One rank's memory in a window, as another reaches it. Offsets have been checked. Unless a kind
/// of target knows better, everything goes by messages.
class WindowTarget {
 public:
  WindowTarget(WindowPost& post, int peer, std::uint32_t window)
      : post_(post), peer_(peer), window_(window) {}
  WindowTarget(const WindowTarget&) = delete;
  WindowTarget& operator=(const WindowTarget&) = delete;
  virtual ~WindowTarget() = default;

  /// These two do the whole of a transfer here and now, if that can be done.
  virtual bool try_put(const Segment& data, std::size_t offset, std::optional<Notice> notice);
  virtual bool try_get(const Segment& /*into*/, std::size_t /*offset*/) { return false; }
  virtual void put(Segments data, std::size_t offset, std::optional<Notice> notice, Sequel sequel);
  virtual void get(Segments into, std::size_t offset, Sequel sequel);
  virtual void update(const AtomicUpdate& change, std::size_t offset, Segments previous,
                      Sequel sequel);
  virtual void flush(Sequel sequel);

 protected:
  /// Spares a flush its round trip if all that was sent is known to have arrived.
  class Backlog {
   public:
    /// After the sending has begun, so that a flush which sees it comes behind it.
    void add() { ++sent_; }
    /// Calls `flush(sequel)`, or only the sequel.
    template <class Flush>
    void clear(Sequel sequel, Flush flush) {
      const std::uint64_t sent = sent_;
      if (flushed_ >= sent) {
        sequel(nullptr);
        return;
      }
      flush([this, sent, sequel = std::move(sequel)](const std::exception_ptr& failure) {
        if (!failure) {
          flushed_ = sent;  // A race can only make it too small.
        }
        sequel(failure);
      });
    }

   private:
    std::atomic<std::uint64_t> sent_ = 0;
    std::atomic<std::uint64_t> flushed_ = 0;
  };

  [[nodiscard]] int peer() const { return peer_; }

 private:
  WindowPost& post_;
  int peer_;
  std::uint32_t window_;
  Backlog backlog_;
};

/// Plain puts and gets are the network's own. Notices need a message anyway, and atomics must all
/// be the processor's, since a network card's are not atomic with those.
class NetworkTarget final : public WindowTarget {
 public:
  NetworkTarget(WindowPost& post, int peer, std::uint32_t window, Courier& courier,
                std::unique_ptr<RemoteMemory> remote)
      : WindowTarget(post, peer, window), courier_(courier), remote_(std::move(remote)) {}

  bool try_put(const Segment& data, std::size_t offset, std::optional<Notice> notice) override {
    return notice && WindowTarget::try_put(data, offset, notice);
  }
  void put(Segments data, std::size_t offset, std::optional<Notice> notice, Sequel sequel) override;
  void get(Segments into, std::size_t offset, Sequel sequel) override;
  void flush(Sequel sequel) override;

 private:
  [[nodiscard]] bool can_carry(Segments memory) const;

  Courier& courier_;
  std::unique_ptr<RemoteMemory> remote_;
  Backlog native_backlog_;
};

}  // namespace weft::comm
