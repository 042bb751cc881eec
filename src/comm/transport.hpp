#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "comm/segments.hpp"

/// What Weft asks of a network: to carry a header and a body to a peer. Matching, order, streams,
/// notices, atomics, collectives, staging and deadlines are all built above that, once.
///
/// All functions are thread-safe, and none waits for a peer. Memory is valid until `Done` is
/// called, and lists of segments only during a call.
namespace weft::comm {

inline constexpr std::size_t most_header_bytes = 192;
/// A larger body is cut up before it comes to a transport.
inline constexpr std::size_t most_body_bytes = std::size_t{16} << 20;

/// Called once, through Progress::later, when the transport has let go of the memory. A function
/// that takes one returns true if it succeeded at once, and then does not call it.
using Done = std::function<void(bool has_succeeded)>;

/// A body that is still with its sender. Destroying it unfetched ends the send.
class Parcel {
 public:
  virtual ~Parcel() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  /// Once at most. `into` has exactly size() bytes. The parcel need not outlive the call.
  [[nodiscard]] virtual bool fetch(Segments into, Done done) = 0;
};

/// A transport calls this only while it is polled, so one call at a time. It may hold its own locks
/// meanwhile, since the inbox neither calls it back nor destroys a parcel before it returns.
/// Messages may come in any order.
class Inbox {
 public:
  /// A body of up to `eager_limit` always comes this way, and a longer one may.
  virtual void on_message(int peer, Bytes header, Bytes body) = 0;
  virtual void on_parcel(int peer, Bytes header, std::unique_ptr<Parcel> body) = 0;
  /// Comes after all that had arrived from the peer. What is in flight to or from it fails.
  virtual void on_loss(int peer, std::string_view reason) = 0;

 protected:
  ~Inbox() = default;
};

/// Memory that peers may reach, for as long as this lasts.
class Exposure {
 public:
  virtual ~Exposure() = default;

  [[nodiscard]] virtual Bytes key() const = 0;
};

/// What a peer has exposed. Offsets have been checked.
class RemoteMemory {
 public:
  virtual ~RemoteMemory() = default;

  [[nodiscard]] virtual bool put(const Segment& from, std::size_t offset, Done done) = 0;
  [[nodiscard]] virtual bool get(const Segment& into, std::size_t offset, Done done) = 0;
  /// Is done when all earlier puts, of any thread, are in the peer's memory.
  [[nodiscard]] virtual bool flush(Done done) = 0;
};

/// One communicator's way to its peers, among which is the rank itself.
class Transport {
 public:
  /// Nothing is in flight by then. What was sent still arrives, even if the process exits at once.
  virtual ~Transport() = default;

  /// Until this is called, messages for the communicator are kept or not yet taken. The inbox
  /// outlives the transport.
  virtual void open(Inbox& inbox) = 0;

  /// Connects if need be. From then on, the loss of the peer is reported.
  [[nodiscard]] virtual bool send(int peer, Bytes header, Segments body, Done done) = 0;

  /// For a body of up to `eager_limit`. Returns false, with nothing sent, unless it can be done
  /// with at once.
  [[nodiscard]] virtual bool try_send(int /*peer*/, Bytes /*header*/, Bytes /*body*/) {
    return false;
  }

  /// Gives up on a peer that no longer answers, and reports that as a loss.
  virtual void abandon(int peer, std::string_view reason) = 0;

  /// False where a poll on this thread would bring nothing in, so that silence means nothing.
  [[nodiscard]] virtual bool is_served_by_this_thread() const { return true; }

  /// Whether a lone segment in that device's own memory can be passed as it is.
  [[nodiscard]] virtual bool reaches(const core::Device& /*device*/) const { return false; }

  /// Either may return null, and puts and gets then travel as messages.
  virtual std::unique_ptr<Exposure> expose(const Segment& /*memory*/) { return nullptr; }
  virtual std::unique_ptr<RemoteMemory> attach(int /*peer*/, Bytes /*key*/) { return nullptr; }

  /// For people: "ucx (tcp/eth0)". It starts with the transport's name.
  [[nodiscard]] virtual std::string describe(int peer) = 0;
};

/// The ranks that are setting up a transport together.
struct Roster {
  int rank = 0;
  int size = 1;
  /// Collective. Returns each rank's bytes, which may differ in length.
  std::function<std::vector<std::vector<std::byte>>(Bytes own)> all_gather;
};

}  // namespace weft::comm
