#include "tools/trace/slices.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "tools/trace/journal_reader.hpp"

namespace weft::trace {
namespace {

std::uint64_t hash_of(std::initializer_list<std::uint64_t> words) {
  return checksum(
      {reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(*words.begin())});
}

class Pairing {
 public:
  explicit Pairing(const std::function<void(const Slice&)>& take) : take_(take) {}

  void add(const Event& event, std::int32_t thread) {
    last_time_ = std::max(last_time_, event.time);
    const Slice fresh{event.facts, event.name, thread, event.time, event.time};
    std::visit([&](const auto& facts) { add(facts, fresh); }, event.facts);
  }

  /// Returns how many commands never began.
  std::uint64_t give_unfinished(Time until) {
    const std::size_t unstarted =
        std::erase_if(commands_, [](const auto& entry) { return !entry.second.has_begun; });
    const auto give = [&](Slice& slice) {
      slice.end = std::max(last_time_, until);
      take_(slice);
    };
    for (auto& [thread, call] : calls_) {
      give(call);
    }
    for (auto& [id, command] : commands_) {
      give(command.slice);
    }
    for (auto& [id, message] : messages_) {
      give(message);
    }
    return unstarted;
  }

 private:
  struct Command {
    Slice slice;
    bool has_begun = false;
  };

  void give(Slice slice, Time end, Ending ending) {
    slice.end = std::max(slice.start, end);
    slice.ending = ending;
    take_(slice);
  }

  void add(const CallBegan& /*facts*/, const Slice& now) { calls_[now.thread] = now; }

  void add(const CallEnded& /*facts*/, const Slice& now) {
    if (const auto call = calls_.extract(now.thread)) {
      give(call.mapped(), now.end, Ending::succeeded);
    }
  }

  void add(const Built& facts, Slice now) {
    now.start = facts.start;
    give(now, now.end, facts.ending);
  }

  void add(const CommandQueued& facts, Slice now) {
    if (calls_.contains(now.thread)) {
      now.enqueued = now.start;
    }
    commands_[facts.id] = {now};
  }

  void add(const CommandBegan& facts, const Slice& now) {
    if (const auto found = commands_.find(facts.id); found != commands_.end()) {
      found->second.slice.start = now.start;
      found->second.has_begun = true;
    }
  }

  void add(const CommandEnded& facts, const Slice& now) {
    if (const auto command = commands_.extract(facts.id)) {
      auto& [slice, has_begun] = command.mapped();
      slice.start = has_begun ? slice.start : now.end;
      give(slice, now.end, facts.ending);
    }
  }

  void add(const MessageBegan& facts, Slice now) {
    if (facts.role == MessageBegan::Role::sends) {
      now.flow = next_flow(facts, facts.rank, facts.peer);
    }
    messages_[facts.id] = now;
  }

  void add(const MessageEnded& facts, const Slice& now) {
    const auto message = messages_.extract(facts.id);
    if (!message) {
      return;
    }
    Slice& slice = message.mapped();
    auto& began = std::get<MessageBegan>(slice.facts);
    if (facts.peer >= 0) {
      began.peer = facts.peer;
      began.label = facts.label;
      began.bytes = facts.bytes;
    }
    const bool has_arrived = facts.peer >= 0 || facts.ending == Ending::succeeded;
    if (began.role == MessageBegan::Role::receives && has_arrived && began.peer >= 0) {
      slice.flow = next_flow(began, began.peer, began.rank);
    }
    give(slice, now.end, facts.ending);
  }

  /// Both ends count the messages of their conversation, and so arrive at the same number.
  std::uint64_t next_flow(const MessageBegan& facts, std::uint32_t from, std::uint32_t to) {
    const std::uint64_t conversation =
        hash_of({facts.route, from, to, static_cast<std::uint64_t>(facts.label)});
    auto& counts = facts.role == MessageBegan::Role::sends ? sent_ : received_;
    return hash_of({conversation, counts[conversation]++});
  }

  const std::function<void(const Slice&)>& take_;
  Time last_time_ = 0;
  std::unordered_map<std::int32_t, Slice> calls_;
  std::unordered_map<std::uint64_t, Command> commands_;
  std::unordered_map<std::uint64_t, Slice> messages_;
  std::unordered_map<std::uint64_t, std::uint64_t> sent_;
  std::unordered_map<std::uint64_t, std::uint64_t> received_;
};

}  // namespace

std::string_view Slice::category() const {
  if (const auto* command = as<CommandQueued>()) {
    return word_for(command->kind);
  }
  return as<Built>() ? "build" : as<MessageBegan>() ? "message" : "call";
}

std::uint64_t Slice::bytes() const {
  if (const auto* command = as<CommandQueued>()) {
    return command->bytes;
  }
  return as<MessageBegan>() ? as<MessageBegan>()->bytes : 0;
}

Leftovers read_slices(std::string_view journal, Time until,
                      const std::function<void(const Slice&)>& take) {
  Pairing pairing(take);
  const bool is_sound = read_events(
      journal, [&](const Event& event, std::int32_t thread) { pairing.add(event, thread); });
  return {pairing.give_unfinished(until), !is_sound};
}

}  // namespace weft::trace
