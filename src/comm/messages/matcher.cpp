#include "comm/messages/matcher.hpp"

#include <algorithm>

#include "comm/error.hpp"

namespace weft::comm {
namespace {

bool has_wildcard(Matcher::Key key) { return key.source == any_source || key.tag == any_tag; }

bool matches(Matcher::Key pattern, Matcher::Key key) {
  return (pattern.source == any_source || pattern.source == key.source) &&
         (pattern.tag == any_tag || pattern.tag == key.tag);
}

/// Moves the entries for which `is_wanted` holds to a table of their own.
template <class Table>
void move_if(Table& from, Table& into, const auto& is_wanted) {
  for (auto entry = from.begin(); entry != from.end();) {
    if (const auto candidate = entry++; is_wanted(*candidate)) {
      into.insert(from.extract(candidate));
    }
  }
}

}  // namespace

void Matcher::receive(const OperationPtr& operation, Key key, Segments into, std::uint64_t word) {
  std::unique_lock hold(mutex_);
  if (const auto found = find_message(key); found != messages_.end()) {
    index_.erase(index_.lower_bound(found->key()));
    Message message = std::move(*found);
    messages_.erase(found);
    hold.unlock();
    deliver(std::move(message), operation, into, word);
  } else if (const std::exception_ptr ending = ending_of(key)) {
    hold.unlock();
    operation->end(ending);
  } else {
    has_seen_wildcards_ |= has_wildcard(key);
    receives_.emplace(key, Receive{operation, SegmentList(into), word, ++serial_});
  }
}

void Matcher::probe(const OperationPtr& operation, Key key) {
  std::unique_lock hold(mutex_);
  if (const auto found = find_message(key); found != messages_.end()) {
    const Status status = found->status();
    hold.unlock();
    operation->succeed(status);
  } else if (const std::exception_ptr ending = ending_of(key)) {
    hold.unlock();
    operation->end(ending);
  } else {
    probes_.emplace(key, Receive{operation});
  }
}

std::optional<Status> Matcher::try_probe(Key key) {
  const std::scoped_lock hold(mutex_);
  if (const auto found = find_message(key); found != messages_.end()) {
    return found->status();
  }
  if (const std::exception_ptr ending = ending_of(key)) {
    std::rethrow_exception(ending);  // A loop around this call would never end.
  }
  return std::nullopt;
}

bool Matcher::withdraw(const Operation& operation, Key key) {
  const auto is_it = [&](const auto& entry) { return entry.second.operation.get() == &operation; };
  const std::scoped_lock hold(mutex_);
  for (Receives* const table : {&receives_, &probes_}) {
    const auto [first, last] = table->equal_range(key);
    if (const auto found = std::find_if(first, last, is_it); found != last) {
      table->erase(found);
      return true;
    }
  }
  return false;
}

void Matcher::on_message(Tag tag, Body body, std::uint64_t word) {
  if (tag < 0) {
    refuse(Fault::invalid_argument, "its tag is negative");
  }
  const Key key{body.peer(), tag};
  std::unique_lock hold(mutex_);
  if (const auto found = find_receive(key); found != receives_.end()) {
    const Receives::node_type taken = receives_.extract(found);
    hold.unlock();
    const Receive& receive = taken.mapped();
    deliver({tag, word, std::move(body)}, receive.operation, receive.into, receive.word);
    return;
  }
  const Status status{body.peer(), tag, body.size()};
  if (keeps_messages_ && (!tags_ending_ || tag < first_ended_tag_)) {
    index_.emplace(key, messages_.insert(messages_.end(), {tag, word, std::move(body).kept()}));
  }
  Receives answered;
  move_if(probes_, answered, [&](const auto& probe) { return matches(probe.first, key); });
  hold.unlock();
  for (const auto& [pattern, probe] : answered) {
    probe.operation->succeed(status);
  }
}

void Matcher::deliver(Message message, const OperationPtr& operation, Segments into,
                      std::uint64_t word) const {
  const Status status = message.status();
  try {
    if (check_ != nullptr) {
      check_(status.source, message.word, word);
    }
  } catch (const Error&) {
    operation->end(std::current_exception());
    return;
  }
  const std::size_t room = size_of(into);
  std::move(message.body)
      .land(into, [operation = operation, status, room](const std::exception_ptr& lost) {
        if (!lost && status.bytes > room) {
          operation->end(
              failure(Fault::truncated, status.source,
                      "the message from rank {} with tag {} was truncated: it has {} bytes, "
                      "and its buffer {}",
                      status.source, status.tag, status.bytes, room));
        } else {
          operation->end(lost, status);
        }
      });
}

void Matcher::end(int source, const std::exception_ptr& reason) {
  std::unique_lock hold(mutex_);
  endings_.add(source, reason);
  fail_hopeless(hold);
}

void Matcher::end_from(Tag first, const std::exception_ptr& reason) {
  Messages dropped;
  std::unique_lock hold(mutex_);
  if (first >= first_ended_tag_) {
    return;
  }
  first_ended_tag_ = first;
  tags_ending_ = reason;
  std::erase_if(index_, [&](const auto& entry) {
    const bool is_ended = entry.first.tag >= first;
    if (is_ended) {
      dropped.splice(dropped.end(), messages_, entry.second);
    }
    return is_ended;
  });
  fail_hopeless(hold);
}

void Matcher::stop_keeping() {
  Messages dropped;
  const std::scoped_lock hold(mutex_);
  keeps_messages_ = false;
  index_.clear();
  dropped.swap(messages_);
}

void Matcher::fail_hopeless(std::unique_lock<std::mutex>& hold) {
  std::vector<std::pair<OperationPtr, std::exception_ptr>> hopeless;
  for (Receives* const table : {&receives_, &probes_}) {
    std::erase_if(*table, [&](const auto& entry) {
      const std::exception_ptr ending = ending_of(entry.first);
      if (ending) {
        hopeless.emplace_back(entry.second.operation, ending);
      }
      return ending != nullptr;
    });
  }
  hold.unlock();
  for (const auto& [operation, ending] : hopeless) {
    operation->end(ending);
  }
}

Matcher::Messages::iterator Matcher::find_message(Key key) {
  if (has_wildcard(key)) {
    return std::ranges::find_if(
        messages_, [&](const Message& message) { return matches(key, message.key()); });
  }
  const auto found = index_.lower_bound(key);
  return found != index_.end() && found->first == key ? found->second : messages_.end();
}

Matcher::Receives::iterator Matcher::find_receive(Key key) {
  auto oldest = receives_.end();
  for (const Key pattern : {key, Key{key.source, any_tag}, Key{any_source, key.tag}, Key{}}) {
    const auto found = receives_.lower_bound(pattern);
    if (found != receives_.end() && found->first == pattern &&
        (oldest == receives_.end() || found->second.serial < oldest->second.serial)) {
      oldest = found;
    }
    if (!has_seen_wildcards_) {
      break;
    }
  }
  return oldest;
}

std::exception_ptr Matcher::ending_of(Key key) const {
  return tags_ending_ && key.tag >= first_ended_tag_ ? tags_ending_ : endings_.of(key.source);
}

}  // namespace weft::comm
