#pragma once

#include <deque>
#include <map>
#include <optional>

#include "comm/delivery/body.hpp"

namespace weft::comm {

/// An active message, while its handler runs.
struct ActiveMessage {
  std::vector<std::byte> header;
  std::optional<Body> body;  ///< Until the handler has taken it.
};

/// Runs the handlers of active messages, as steps of a poll. That is what keeps them in order and
/// one at a time, and why nothing here needs a lock.
class Handlers {
 public:
  using Handler = std::function<void(ActiveMessage& message)>;

  explicit Handlers(Courier& courier) : courier_(courier) {}

  void set(std::uint32_t number, Handler handler);
  void on_message(std::uint32_t number, Bytes header, Body body);
  /// Drops the handlers, and all messages from then on.
  void close();

  /// Lands the body. `landed` then runs as a handler would.
  void accept(Body body, Segments into, Sequel landed);

 private:
  struct Slot {
    Handler handler;
    std::deque<ActiveMessage> waiting;
    std::size_t overdue = 0;  ///< Those of them whose turn came before the handler did.
  };

  static void serve(Slot& slot, std::size_t messages);

  Courier& courier_;
  std::map<std::uint32_t, Slot> slots_;
  bool is_closed_ = false;
};

}  // namespace weft::comm
