#pragma once

#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "comm/delivery/body.hpp"
#include "comm/messages/endings.hpp"

namespace weft::comm {

/// Pairs tagged messages with receives, the oldest of each first. Only a receive with a wildcard
/// ever searches.
class Matcher {
 public:
  struct Key {
    int source = any_source;
    Tag tag = any_tag;

    auto operator<=>(const Key&) const = default;
  };

  /// Throws if a message does not suit its receive. Each comes with a word for that purpose.
  using Check = void (*)(int source, std::uint64_t sent, std::uint64_t expected);

  explicit Matcher(Check check = nullptr) : check_(check) {}

  void receive(const OperationPtr& operation, Key key, Segments into, std::uint64_t word = 0);
  void probe(const OperationPtr& operation, Key key);
  std::optional<Status> try_probe(Key key);
  /// If it is still waiting, the operation is the caller's to end.
  bool withdraw(const Operation& operation, Key key);

  void on_message(Tag tag, Body body, std::uint64_t word = 0);

  /// Fails what waits for that source, now and from now on, unless its message has come.
  void end(int source, const std::exception_ptr& reason);
  /// Fails all receives of this tag or a larger one, and drops their messages.
  void end_from(Tag first, const std::exception_ptr& reason);
  /// No receive is to come, so messages that find none are dropped.
  void stop_keeping();

 private:
  struct Receive {
    OperationPtr operation;
    SegmentList into;
    std::uint64_t word = 0;
    std::uint64_t serial = 0;
  };

  struct Message {
    Tag tag;
    std::uint64_t word;
    Body body;

    [[nodiscard]] Key key() const { return {body.peer(), tag}; }
    [[nodiscard]] Status status() const { return {body.peer(), tag, body.size()}; }
  };

  using Receives = std::multimap<Key, Receive>;
  using Messages = std::list<Message>;

  void deliver(Message message, const OperationPtr& operation, Segments into,
               std::uint64_t word) const;
  void fail_hopeless(std::unique_lock<std::mutex>& hold);

  /// These need the lock.
  Messages::iterator find_message(Key key);
  Receives::iterator find_receive(Key key);
  [[nodiscard]] std::exception_ptr ending_of(Key key) const;

  Check check_;
  std::mutex mutex_;
  Receives receives_;
  Receives probes_;
  std::uint64_t serial_ = 0;
  bool has_seen_wildcards_ = false;
  Messages messages_;  ///< In the order of their coming.
  std::multimap<Key, Messages::iterator> index_;
  bool keeps_messages_ = true;
  Endings endings_;
  Tag first_ended_tag_ = std::numeric_limits<Tag>::max();
  std::exception_ptr tags_ending_;
};

}  // namespace weft::comm
