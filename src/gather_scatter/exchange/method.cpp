#include "gather_scatter/exchange/method.hpp"

#include <algorithm>
#include <bit>

#include "base/log.hpp"
#include "gather_scatter/tuning.hpp"

namespace weft::gs {
namespace {

using comm::Method;

/// Closes the window of an exchange that nobody has taken. The parley sees to the other ranks.
class Candidate {
 public:
  Candidate(const Parley& parley, Route route)
      : exchange_(std::make_unique<Exchange>(parley, std::move(route))) {}
  Candidate(const Candidate&) = delete;
  Candidate& operator=(const Candidate&) = delete;
  ~Candidate() {
    if (exchange_) {
      exchange_->window()->close(comm::Closing::abrupt);
    }
  }

  /// Nanoseconds for a round of one double, on the slowest rank.
  [[nodiscard]] std::int64_t time(const Parley& parley) const {
    const auto run_rounds = [this] {
      const core::Clock::time_point start = core::Clock::now();
      for (int round = 0; round < tuning::timed_rounds; ++round) {
        const auto end = std::make_shared<comm::Operation>();
        exchange_->send({.slot_bytes = sizeof(double), .waiter = std::this_thread::get_id()});
        exchange_->finish(nullptr, end->ending());
        end->result();
      }
      return std::chrono::nanoseconds(core::Clock::now() - start).count() / tuning::timed_rounds;
    };
    [[maybe_unused]] const std::int64_t cold = parley.most(run_rounds());
    return parley.most(run_rounds());
  }

  std::unique_ptr<Exchange> take() { return std::move(exchange_); }

 private:
  std::unique_ptr<Exchange> exchange_;
};

std::unique_ptr<Exchange> open_the_faster(const Parley& parley, const Plan& plan) {
  Candidate direct(parley, Route::direct(plan));
  Candidate staged(parley, Route::staged(parley, plan));
  const std::int64_t direct_time = direct.time(parley);
  const std::int64_t staged_time = staged.time(parley);
  log(LogLevel::info, "a gather-scatter's exchange takes {} ns direct, and {} ns staged",
      direct_time, staged_time);
  const bool is_direct = direct_time <= staged_time;
  (is_direct ? staged : direct).take()->window()->close(comm::Closing::orderly);
  return (is_direct ? direct : staged).take();
}

}  // namespace

std::unique_ptr<Exchange> open_exchange(const Parley& parley, const Plan& plan, Method method) {
  if (method == Method::automatic) {
    const std::size_t neighbours = parley.most(static_cast<std::int64_t>(plan.neighbours.size()));
    const std::size_t stages = std::bit_width(parley.channel().size() - 1U);
    if (neighbours > tuning::most_direct_neighbours) {
      method = Method::staged;
    } else if (neighbours >= std::max(2 * stages, tuning::least_neighbours_to_stage)) {
      return open_the_faster(parley, plan);
    }
  }
  return std::make_unique<Exchange>(
      parley, method == Method::staged ? Route::staged(parley, plan) : Route::direct(plan));
}

}  // namespace weft::gs
