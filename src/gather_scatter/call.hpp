#pragma once

#include <algorithm>

#include "gather_scatter/exchange/exchange.hpp"
#include "gather_scatter/local/device_folds.hpp"
#include "gather_scatter/local/host_folds.hpp"
#include "gather_scatter/local/threads.hpp"
#include "gather_scatter/tuning.hpp"

namespace weft::gs {

using comm::abi::Phase;

/// A call that has been checked, as a value. A graph runs the same one many times.
struct Job {
  Phase phase = Phase::whole;
  Intent intent;
  std::vector<std::byte*> arrays;  ///< One for all the fields, or one for each.
  HostFold host_fold = nullptr;
  /// Both are null for memory that the host reaches.
  const DeviceFolds* device = nullptr;
  std::shared_ptr<const core::Kernel> kernel;
  std::thread::id waiter;  ///< As for `share_out`.
};

/// The steps of one job. Its fields go in rounds, of as many as fit a slot.
class Call {
 public:
  Call(const Plan& plan, Exchange& exchange, const Job& job, std::thread::id waiter)
      : plan_(plan),
        exchange_(exchange),
        job_(job),
        tables_(plan_.tables_for(job.intent.direction)),
        value_bytes_(comm::size_of(job.intent.scalar)),
        waiter_(waiter) {
    take_fields_from(0);
  }

  [[nodiscard]] bool has_more_rounds() const { return first_ + count_ < job_.intent.number; }
  void go_to_next_round() { take_fields_from(first_ + count_); }

  auto pack() {
    return comm::Step(
        [this](comm::Sequel sequel) { fold(tables_.pack, Way::to_slots, std::move(sequel)); });
  }

  /// Only the slabs leave a device.
  auto fetch_slabs() {
    return comm::Step([this](const comm::Sequel& sequel) {
      comm::stage_out(on_device(0, plan_.slab_slots), host_slots_, sequel);
    });
  }

  void send() const { exchange_.send({job_.intent, slot_bytes(), waiter_}); }

  /// Leaves out the batches of the interior before `first_batch`.
  auto do_interior_and_receive(std::size_t first_batch) {
    return comm::Step([this, first_batch](comm::Sequel sequel) {
      fold(tables_.interior, Way::in_place, both_.branch(), first_batch);
      exchange_.finish(job_.device != nullptr ? landing_on_device() : nullptr, both_.branch());
      both_.then(std::move(sequel));
    });
  }

  auto unpack() {
    return comm::Step(
        [this](comm::Sequel sequel) { fold(tables_.unpack, Way::to_points, std::move(sequel)); });
  }

  void do_interior_here(std::size_t first, std::size_t count) const {
    fold_here(tables_.interior, Way::in_place, first, count);
  }

  /// Whether `run_here` is the best way to run it.
  [[nodiscard]] bool is_simple() const {
    return job_.phase == Phase::whole && job_.device == nullptr && !has_more_rounds() &&
           !is_worth_sharing(time_of(tables_.interior, Way::in_place) +
                             time_of(tables_.pack, Way::to_slots) +
                             time_of(tables_.unpack, Way::to_points));
  }

  /// All the steps, on this thread, with none of the allocations of a routine.
  void run_here() const {
    fold_here(tables_.pack, Way::to_slots, 0, tables_.pack.batches.size());
    send();
    do_interior_here(0, tables_.interior.batches.size());
    if (!exchange_.try_finish()) {
      const auto end = std::make_shared<comm::Operation>();
      exchange_.finish(nullptr, end->ending());
      end->result();
    }
    fold_here(tables_.unpack, Way::to_points, 0, tables_.unpack.batches.size());
  }

 private:
  enum class Way : std::uint8_t { to_slots, in_place, to_points };

  [[nodiscard]] std::size_t slot_bytes() const { return count_ * value_bytes_; }

  [[nodiscard]] std::chrono::nanoseconds time_of(const Table& table, Way way) const {
    const std::size_t fields = way == Way::in_place ? job_.intent.number : count_;
    return std::chrono::duration_cast<std::chrono::nanoseconds>(table.touches * fields *
                                                                tuning::time_of_touch);
  }

  void take_fields_from(std::size_t first) {
    first_ = first;
    count_ = std::min(job_.intent.number - first, tuning::most_slot_bytes / value_bytes_);
    host_slots_ = exchange_.slots(slot_bytes());
  }

  [[nodiscard]] comm::SegmentList on_device(std::size_t first, std::size_t slots) const {
    return comm::Segment{job_.device->slots() + (first * slot_bytes()), slots * slot_bytes(),
                         &job_.device->device()};
  }

  [[nodiscard]] Exchange::Landed landing_on_device() const {
    return [this](std::uint32_t first, std::uint32_t slots, comm::Sequel sequel) {
      comm::stage_in(host_slots_ + (first * slot_bytes()), on_device(first, slots),
                     std::move(sequel));
    };
  }

  /// The interior has no rounds, and takes all fields at once.
  void for_each_pass(Way way, const auto& run) const {
    const std::size_t fields = job_.intent.number;
    const std::size_t first = way == Way::in_place ? 0 : first_;
    const std::size_t count = way == Way::in_place ? fields : count_;
    const bool is_interleaved = job_.arrays.size() == 1;
    std::byte* const slots = job_.device != nullptr ? job_.device->slots() : host_slots_;
    for (std::size_t field = 0; field < (is_interleaved ? 1 : count); ++field) {
      const Operand points = is_interleaved
                                 ? Operand{job_.arrays[0] + (first * value_bytes_), fields}
                                 : Operand{job_.arrays[first + field]};
      const Operand halo =
          way == Way::in_place ? points : Operand{slots + (field * value_bytes_), count};
      run(Pass{
          .from = way == Way::to_slots ? points : halo,
          .to = way == Way::to_slots ? halo : points,
          .fields = is_interleaved ? count : 1,
          .prefetches = tables_.interior.touches * fields >= tuning::least_touches_to_prefetch});
    }
  }

  void fold_here(const Table& table, Way way, std::size_t first, std::size_t count) const {
    for_each_pass(way, [&](const Pass& pass) {
      job_.host_fold(table, std::span(table.batches).subspan(first, count), pass);
    });
  }

  void fold(const Table& table, Way way, comm::Sequel sequel, std::size_t first_batch = 0) const {
    if (first_batch >= table.batches.size()) {
      sequel(nullptr);
      return;
    }
    if (job_.device != nullptr) {
      const comm::Join join(std::move(sequel));
      for_each_pass(way, [&](const Pass& pass) {
        job_.device->run(job_.kernel, table, pass, join.branch());
      });
      return;
    }
    const std::size_t batches = table.batches.size() - first_batch;
    const std::chrono::nanoseconds time = time_of(table, way);
    if (is_worth_sharing(time)) {
      const auto run = [this, &table, way, first_batch](std::uint64_t first, std::uint64_t count) {
        fold_here(table, way, first_batch + first, count);
      };
      share_out({batches, time, run}, waiter_, std::move(sequel));
    } else {
      fold_here(table, way, first_batch, batches);
      sequel(nullptr);
    }
  }

  const Plan& plan_;
  Exchange& exchange_;
  const Job& job_;
  const Tables& tables_;
  std::size_t value_bytes_;
  std::thread::id waiter_;
  Countdown both_;

  // Of this round.
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::byte* host_slots_ = nullptr;
};

}  // namespace weft::gs
