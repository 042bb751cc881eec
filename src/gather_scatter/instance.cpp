#include "gather_scatter/instance.hpp"

#include <algorithm>

#include "comm/error.hpp"
#include "gather_scatter/exchange/method.hpp"

namespace weft::gs {

using comm::Sequel;
using comm::Step;

Instance::Instance(const Parley& parley, std::span<const std::int64_t> ids, comm::Method method)
    : plan_(parley, ids), exchange_(open_exchange(parley, plan_, method)) {}

const DeviceFolds& Instance::folds_on(core::Device& device) {
  return devices_.try_emplace(&device, device, plan_).first->second;
}

void Instance::start(Ticket ticket, std::shared_ptr<const Job> job, Sequel sequel) {
  const Phase phase = job->phase;
  line_up(ticket, {phase, std::move(job), std::move(sequel)});
}

void Instance::run(Job job) {
  job.waiter = std::this_thread::get_id();
  const Ticket ticket = take_ticket();
  if (job.phase == Phase::whole && is_due(ticket)) {
    if (const Call call(plan_, *exchange_, job, job.waiter); !begun_ && call.is_simple()) {
      const auto pass_on = [](Instance* self) {
        if (std::optional<Turn> next = self->next_turn()) {
          self->serve(self->shared_from_this(), std::move(*next));
        }
      };
      const std::unique_ptr<Instance, decltype(pass_on)> turn(this);
      call.run_here();
      return;
    }
  }
  const auto end = std::make_shared<comm::Operation>();
  start(ticket, std::make_shared<Job>(std::move(job)), end->ending());
  end->result();
}

void Instance::skip(Ticket ticket, Phase phase, Sequel sequel) {
  line_up(ticket, {phase, nullptr, std::move(sequel)});
}

bool Instance::is_due(Ticket ticket) {
  const std::scoped_lock hold(lock_);
  return ticket == due_ticket_;
}

void Instance::line_up(Ticket ticket, Turn turn) {
  turn.use = exchange_->window()->users().take();
  std::unique_lock hold(lock_);
  if (ticket != due_ticket_) {
    waiting_.emplace(ticket, std::move(turn));
    return;
  }
  hold.unlock();
  serve(shared_from_this(), std::move(turn));
}

std::optional<Instance::Turn> Instance::next_turn() {
  const std::scoped_lock hold(lock_);
  auto next = waiting_.extract(++due_ticket_);
  return next ? std::optional(std::move(next.mapped())) : std::nullopt;
}

comm::Routine Instance::serve([[maybe_unused]] std::shared_ptr<Instance> self, Turn first) {
  for (std::optional<Turn> next = std::move(first); next;) {
    const Turn turn = std::move(*next);
    std::exception_ptr failure;
    try {
      co_await Step([&](Sequel sequel) { carry_out(turn, std::move(sequel)); });
    } catch (...) {
      failure = std::current_exception();
    }
    next = next_turn();
    turn.sequel(failure);
  }
}

comm::Routine Instance::carry_out(const Turn& turn, Sequel sequel) {
  if ((turn.phase == Phase::end) != (begun_ != nullptr)) {
    sequel(comm::failure(comm::Fault::invalid_state, comm::any_source, "{}",
                         begun_ ? "the gather-scatter has begun a call. Call `end` first"
                                : "there is no call to end: `begin` comes first"));
    co_return;
  }
  const std::shared_ptr<const Job> job = begun_ ? std::exchange(begun_, nullptr) : turn.job;
  std::optional<Call> call;
  if (job) {
    call.emplace(plan_, *exchange_, *job, turn.job ? turn.job->waiter : std::thread::id());
  }
  std::exception_ptr failure;
  bool is_owing = turn.phase != Phase::end || call->has_more_rounds();
  try {
    std::size_t first_batch = helped_batches_.exchange(0, std::memory_order_relaxed);
    while (turn.job) {
      if (!exchange_->is_in_round()) {
        co_await call->pack();
        if (job->device != nullptr) {
          co_await call->fetch_slabs();
        }
        call->send();
        is_owing = call->has_more_rounds();
      }
      if (turn.phase == Phase::begin) {
        begun_ = job;
        sequel(nullptr);
        co_return;
      }
      co_await call->do_interior_and_receive(std::exchange(first_batch, SIZE_MAX));
      co_await call->unpack();
      if (!call->has_more_rounds()) {
        break;
      }
      call->go_to_next_round();
    }
  } catch (...) {
    failure = std::current_exception();
  }
  // A job that stops short must not leave the neighbours waiting for its rounds.
  while (!exchange_->failure() && (exchange_->is_in_round() || std::exchange(is_owing, false))) {
    if (!exchange_->is_in_round()) {
      exchange_->send({});
    }
    co_await Step([this](const Sequel& step) {
      exchange_->finish(nullptr, [step](const std::exception_ptr&) { step(nullptr); });
    });
  }
  sequel(failure);
}

void Instance::help() {
  if (!begun_ || begun_->device != nullptr) {
    return;
  }
  constexpr std::size_t batches_at_once = 16;  // A few tiles.
  const Call call(plan_, *exchange_, *begun_, {});
  const std::size_t batches = plan_.tables_for(begun_->intent.direction).interior.batches.size();
  const auto claim = [&] { return helped_batches_.fetch_add(batches_at_once); };
  for (std::size_t first = claim(); first < batches; first = claim()) {
    call.do_interior_here(first, std::min(batches_at_once, batches - first));
  }
}

}  // namespace weft::gs
