#pragma once

#include <list>
#include <map>
#include <mutex>

#include "comm/delivery/body.hpp"
#include "comm/messages/endings.hpp"
#include "comm/routine.hpp"

namespace weft::comm {

/// A stream of bytes in each direction between any two ranks, in which writes leave no marks.
class ByteStreams {
 public:
  enum class Extent : std::uint8_t { all, some };

  explicit ByteStreams(Courier& courier) : courier_(courier) {}

  void write(const OperationPtr& operation, int peer, Segments data);
  void read(const OperationPtr& operation, int peer, Segments into, Extent extent);
  /// If it has got nothing yet, the operation is the caller's to end.
  bool withdraw(const Operation& operation);

  void on_piece(Body body);
  /// Reads get what has come, and then `reason`. If that is Fault::peer_left they just end short.
  void end(int source, const std::exception_ptr& reason);
  /// No read is to come, so pieces that find none are dropped.
  void stop_keeping();

 private:
  struct Read {
    OperationPtr operation;
    SegmentList into;
    Extent extent;
    std::size_t room;
    std::size_t filled = 0;

    /// By a plain copy, with nothing left over.
    [[nodiscard]] bool is_ended_by(const Body& piece) const {
      return piece.data() != nullptr && is_on_host(into) &&
             (piece.size() == room || (piece.size() < room && extent == Extent::some));
    }
  };

  struct Inflow {
    std::list<Read> reads;
    std::list<Body> pieces;
    bool is_served = false;
    std::exception_ptr gap;  ///< Why a piece did not land.

    // What the last read has left of a piece. Only `serve` touches it.
    Scratch remnant_owner;
    Bytes remnant;
  };

  /// Lets go of the lock, and fills reads for as long as there are bytes.
  void serve_if_idle(int peer, Inflow& inflow, std::unique_lock<std::mutex>& hold);
  Routine serve(int peer, Inflow& inflow);
  /// Takes the front read as far as one copy does, or ends it. False if it has to wait.
  bool advance(int peer, Inflow& inflow, Sequel sequel);

  Courier& courier_;
  std::mutex mutex_;
  std::map<int, Inflow> inflows_;
  Endings endings_;
  bool keeps_pieces_ = true;
};

}  // namespace weft::comm
