#pragma once

#include <map>
#include <mutex>

#include "comm/delivery/body.hpp"
#include "comm/messages/reduction.hpp"
#include "comm/windows/turns.hpp"
#include "comm/windows/window_memory.hpp"

namespace weft::comm {

/// One-sided access by messages, for memory that the origin cannot reach in any other way. This is
/// both ends of it, for all the windows of a communicator.
class WindowPost {
 public:
  struct Address {
    int peer = 0;
    std::uint32_t window = 0;
    std::size_t offset = 0;
  };

  explicit WindowPost(Courier& courier) : courier_(courier) {}

  /// Ranks make their windows in one order, so each has the same number on all.
  std::uint32_t take_number() { return ++last_window_; }
  void enrol(std::uint32_t number, const std::shared_ptr<WindowMemory>& window);
  /// Tells the peers that might otherwise wait for this rank's notices for ever.
  void withdraw(std::uint32_t window);
  void strike_off(std::uint32_t window);

  void put(const Address& to, std::optional<Notice> notice, Segments data, Sequel sequel);
  bool try_put(const Address& to, std::optional<Notice> notice, const Segment& data);
  void get(const Address& from, Segments into, Sequel sequel);
  /// With no room for the previous value, it does not wait for the target.
  void update(const Address& at, const AtomicUpdate& change, Segments previous, Sequel sequel);
  void flush(const Address& at, Sequel sequel);

  void on_letter(const Header& header, Bytes postscript, Body body);
  /// No more notices will come from `source`, but those that are landing still count.
  void end_notices(int source, const std::exception_ptr& reason);
  void on_loss(int peer, const std::exception_ptr& failure);

 private:
  /// A request that is waiting for its reply.
  struct Question {
    int peer;
    SegmentList into;
    Sequel sequel;
  };

  /// A message's hold on a window.
  struct Visit {
    std::shared_ptr<WindowMemory> window;
    Tally::Token token;
  };

  void ask(const Address& at, Header header, Segments into, Sequel sequel, Bytes postscript = {});
  void on_reply(const Header& header, Body body);

  /// Has no window if that is closed.
  Visit visit(std::uint32_t window);
  void serve_put(const Header& header, const Visit& visit, Body body);
  void serve_update(int peer, const Header& header, Bytes operands, const Visit& visit);

  Courier& courier_;
  std::mutex mutex_;
  std::map<std::uint32_t, std::shared_ptr<WindowMemory>> windows_;
  std::atomic<std::uint32_t> last_window_ = 0;
  std::map<std::uint32_t, Question> questions_;
  std::uint32_t last_question_ = 0;
  std::map<int, std::exception_ptr> ended_;

  std::map<int, Turns> landings_;  ///< By source. Only the polling thread adds to the map.
};

}  // namespace weft::comm
