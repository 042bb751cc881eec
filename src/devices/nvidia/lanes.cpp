#include "devices/nvidia/lanes.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace weft::nvidia {
namespace {

using Interest = core::Pipeline::Interest;

constexpr std::size_t index_of(Interest interest) { return static_cast<std::size_t>(interest); }

}  // namespace

core::Ticket Lanes::issue(std::shared_ptr<core::Task> task, std::span<const core::Ticket> after) {
  const Current current(gpu_);
  std::unique_lock hold(mutex_);
  Lane& lane = choose_lane(*task, after);
  if (lane.last_of_interest[index_of(Interest::own_end)] > lane.last_fenced ||
      lane.last() - lane.last_fenced >= tuning::tasks_between_fences ||
      lane.queue_id != task->queue_id()) {
    fence_last(lane);
  }

  Entry entry{.is_timed = task->keeps_times()};
  for (const core::Ticket ticket : after) {
    if (ticket.lane != lane.index && ticket.number > lanes_[ticket.lane]->retired) {
      gpu_.check(gpu_.driver().cuStreamWaitEvent(lane.stream->handle(), fence_after(ticket), 0),
                 "order two commands");
      entry.after.push_back(ticket);
    }
  }
  if (entry.is_timed && core::needs_device(task->command())) {
    entry.start = record(lane, true);
  }
  put(lane, task->command(), hold);
  if (entry.is_timed) {
    entry.fence = record(lane, true);
    lane.fenced.push_back(lane.last_fenced = lane.last() + 1);
  }
  for (const core::Ticket ticket : entry.after) {
    if (Lane& other = *lanes_[ticket.lane]; ticket.number == other.last()) {
      other.joined_by = {lane.index, lane.last() + 1};
    }
  }
  lane.joined_by.reset();
  lane.queue_id = task->queue_id();
  entry.task = std::move(task);
  lane.entries.push_back(std::move(entry));
  ++in_flight_;
  return {lane.index, lane.last()};
}

/// The driver keeps a thread whose stream is full, and that must not hold up other lanes.
void Lanes::put(Lane& lane, const core::Command& command, std::unique_lock<std::mutex>& hold) {
  ++lane.fillers;
  hold.unlock();
  const auto come_back = [&](Lane* filled) {
    hold.lock();
    --filled->fillers;
  };
  const std::unique_ptr<Lane, decltype(come_back)> filling(&lane, come_back);
  lane.stream->put(command);
}

Lanes::Lane& Lanes::choose_lane(const core::Task& task, std::span<const core::Ticket> after) {
  const auto is_open = [&](const Lane& lane) {
    return lane.fillers == 0 && lane.priority == task.priority();
  };
  for (const core::Ticket ticket : after) {
    Lane& lane = *lanes_[ticket.lane];
    if (ticket.number == lane.last() && lane.queue_id == task.queue_id() && is_open(lane)) {
      return lane;
    }
  }
  for (const std::unique_ptr<Lane>& lane : std::span(lanes_).first(lane_count_)) {
    const auto is_past_it = [joiner = lane->joined_by](core::Ticket ticket) {
      return joiner && ticket.lane == joiner->lane && ticket.number >= joiner->number;
    };
    if (is_open(*lane) && (lane->entries.empty() || std::ranges::any_of(after, is_past_it))) {
      return *lane;
    }
  }
  return make_lane(task.priority());
}

/// Once there are enough, it takes the least busy.
Lanes::Lane& Lanes::make_lane(core::Priority priority) {
  if (const std::uint32_t count = lane_count_; count < lanes_.size()) {
    lanes_[count] = std::make_unique<Lane>(gpu_, device_, count, priority);
    return *lanes_[lane_count_++];
  }
  Lane& lane = **std::ranges::min_element(
      lanes_, {}, [](const auto& each) { return std::pair(each->fillers, each->entries.size()); });
  if (lane.fillers == 0 && lane.entries.empty()) {
    lane.stream = std::make_unique<Stream>(gpu_, device_, priority);
    lane.priority = priority;
  }
  return lane;
}

Owned<EventHandle> Lanes::record(Lane& lane, bool is_timed) {
  if (is_timed && !clock_) {
    clock_.emplace(gpu_);
  }
  std::vector<Owned<EventHandle>>& spare = spare_events_[is_timed ? 1 : 0];
  if (spare.empty()) {
    spare.push_back(make_event(gpu_, is_timed));
  }
  gpu_.check(gpu_.driver().cuEventRecord(spare.back().get(), lane.stream->handle()),
             "record an event");
  Owned<EventHandle> event = std::move(spare.back());
  spare.pop_back();
  return event;
}

void Lanes::fence_last(Lane& lane) {
  if (!lane.entries.empty() && !lane.entries.back().fence) {
    lane.entries.back().fence = record(lane, false);
    lane.fenced.push_back(lane.last());
  }
  lane.last_fenced = lane.last();
}

EventHandle Lanes::fence_after(core::Ticket ticket) {
  Lane& lane = *lanes_[ticket.lane];
  if (lane.fenced.empty() || lane.fenced.back() < ticket.number) {
    fence_last(lane);
  }
  return lane.at(*std::ranges::lower_bound(lane.fenced, ticket.number)).fence.get();
}

bool Lanes::heed(core::Ticket ticket, Interest interest) {
  Lane& lane = *lanes_[ticket.lane];
  core::raise_to(lane.last_of_interest[index_of(Interest::own_end)], ticket.number);
  core::raise_to(lane.last_of_interest[index_of(interest)], ticket.number);
  return ticket.number > lane.retired;
}

bool Lanes::is_awaited() const {
  return std::any_of(lanes_.begin(), lanes_.begin() + lane_count_, [](const auto& lane) {
    return lane->last_of_interest[index_of(Interest::prompt)] > lane->retired;
  });
}

bool Lanes::poll() {
  if (!is_busy() || gpu_.is_inherited() || is_polled_.exchange(true, std::memory_order_acquire)) {
    return false;
  }
  const bool has_news = poll_all();
  is_polled_.store(false, std::memory_order_release);
  if (has_news && !is_busy()) {
    gpu_.clear_litter();
  }
  return has_news;
}

bool Lanes::poll_all() {
  const Gpu::Haste haste;
  bool has_news = false;
  try {
    const Current current(gpu_);
    for (std::uint32_t index = 0; index < lane_count_; ++index) {
      while (poll(*lanes_[index])) {
        has_news = true;
      }
    }
    gpu_.deliver_mail();
  } catch (const Error&) {
    fail_all(std::current_exception());
    has_news = true;
  }
  return has_news;
}

/// Asks after the first fence, or else after the whole stream. Others may issue meanwhile.
bool Lanes::poll(Lane& lane) {
  std::unique_lock hold(mutex_);
  if (lane.entries.empty()) {
    return false;
  }
  const std::uint64_t number = lane.fenced.empty() ? lane.last() : lane.fenced.front();
  EventHandle fence = lane.at(number).fence.get();
  hold.unlock();
  const Result result = fence != nullptr ? gpu_.driver().cuEventQuery(fence)
                                         : gpu_.driver().cuStreamQuery(lane.stream->handle());
  if (result == Result::not_ready) {
    return false;
  }
  gpu_.check(result, "finish a command");
  hold.lock();
  retire(lane, number);
  hold.unlock();
  complete_finished();
  return true;
}

void Lanes::retire(Lane& lane, std::uint64_t number) {
  while (lane.retired < number) {
    Entry& entry = lane.entries.front();
    for (const core::Ticket earlier : entry.after) {
      retire(*lanes_[earlier.lane], earlier.number);
    }
    Finished& finished = finished_.emplace_back(std::move(entry.task));
    if (entry.is_timed && clock_) {
      const core::Clock::time_point start =
          clock_->time_of(entry.start ? entry.start : entry.fence);
      finished.times = {start, entry.start ? clock_->time_of(entry.fence) : start};
    }
    if (entry.start) {
      spare_events_[1].push_back(std::move(entry.start));
    }
    if (entry.fence) {
      spare_events_[entry.is_timed ? 1 : 0].push_back(std::move(entry.fence));
      lane.fenced.pop_front();
    }
    lane.entries.pop_front();
    ++lane.retired;
  }
}

void Lanes::complete_finished() {
  gpu_.deliver_mail();
  for (const auto& [task, times] : finished_) {
    if (times) {
      task->complete(times->first, times->second);
    } else {
      task->complete();
    }
  }
  in_flight_ -= finished_.size();
  finished_.clear();
}

/// The driver does not say whose fault it was.
void Lanes::fail_all(const std::exception_ptr& reason) {
  std::unique_lock hold(mutex_);
  for (std::uint32_t index = 0; index < lane_count_; ++index) {
    retire(*lanes_[index], lanes_[index]->last());
  }
  hold.unlock();
  for (const Finished& finished : finished_) {
    finished.task->fail(reason);
  }
  in_flight_ -= finished_.size();
  finished_.clear();
}

}  // namespace weft::nvidia
