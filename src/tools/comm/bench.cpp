#include "tools/comm/bench.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <set>

#include "base/log.hpp"
#include "base/units.hpp"
#include "tools/comm/exercises.hpp"
#include "tools/comm/json.hpp"

namespace weft::tools {
namespace {

using Shape = ExerciseKind::Shape;
using Exercises = std::vector<std::unique_ptr<Exercise>>;
using Repeat = void (Exercise::*)(std::size_t);

struct Row {
  std::string_view operation;
  std::string_view wait;
  std::size_t bytes;
  int threads;
  double latency = 0;  ///< In seconds.
  double rate = 0;     ///< Operations a second, of all threads.
};

/// Seconds on rank 0 of `team`, whose ranks all get that figure.
double time_batch(MPI_Comm team, const Exercises& exercises, Repeat repeat, std::size_t count) {
  MPI_Barrier(team);
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<void>> others;
  for (const auto& exercise : std::span(exercises).subspan(1)) {
    others.push_back(std::async(std::launch::async, repeat, exercise.get(), count));
  }
  std::invoke(repeat, exercises[0], count);
  std::ranges::for_each(others, &std::future<void>::get);
  double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, team);
  return seconds;
}

/// Seconds for each repetition: the median of some batches, after shorter ones to warm up.
double time_each(MPI_Comm team, const Exercises& exercises, Repeat repeat, double budget) {
  std::array<double, 5> batches{};
  const double batch_seconds = budget / (batches.size() + 1);
  std::size_t count = 2;
  time_batch(team, exercises, repeat, count);  // Connects, and touches the memory.
  // A stall must not pass for a batch that is long enough, so it takes two in a row.
  const auto is_too_short = [&] {
    return time_batch(team, exercises, repeat, count) < batch_seconds * 0.6;
  };
  while (is_too_short() || is_too_short()) {  // NOLINT(misc-redundant-expression)
    count *= 2;
  }
  std::ranges::generate(batches, [&] { return time_batch(team, exercises, repeat, count); });
  std::ranges::sort(batches);
  return batches[batches.size() / 2] / static_cast<double>(count);
}

/// The first rank and the last are the pair that is measured, so that a job of several nodes
/// measures its network.
class Bench {
 public:
  explicit Bench(const BenchOrder& order) : order_(order) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    if (size_ < 2) {
      throw std::runtime_error("the benchmark takes two ranks or more, but the job has one");
    }
    MPI_Comm_split(MPI_COMM_WORLD, rank_ == 0 || rank_ == size_ - 1 ? 0 : MPI_UNDEFINED, rank_,
                   &pair_);
    if (order.operations != std::vector<std::string>{"mpi"}) {
      world_.emplace(MPI_COMM_WORLD, comm::Options{.transports = order.transports});
    }
  }

  void run() {
    begin_report();
    for (const std::string& operation : order_.operations) {
      const ExerciseKind& kind = exercise_named(operation);
      std::set<std::size_t> sizes;
      std::ranges::transform(order_.sizes, std::inserter(sizes, sizes.end()), kind.size_for);
      // MPI has its own way of waiting.
      for (const std::string& wait : operation == "mpi" ? mpi_waits_ : order_.waits) {
        for (const std::size_t bytes : sizes) {
          report(measure(kind, wait, bytes));
        }
      }
    }
    if (rank_ == 0 && order_.as_json) {
      fmt::print("{}\n", to_text(report_));
    }
  }

 private:
  Row measure(const ExerciseKind& kind, std::string_view wait, std::size_t bytes) {
    Row row{kind.name, wait, bytes, kind.suits_threads ? order_.threads : 1};
    Exercises exercises;
    for (int thread = 0; thread < row.threads; ++thread) {
      exercises.push_back(kind.make({world_ ? &*world_ : nullptr, rank_ == 0 ? size_ - 1 : 0,
                                     rank_ == 0, thread, bytes, order_.echoes}));
    }
    if (MPI_Comm team = kind.shape == Shape::collective ? MPI_COMM_WORLD : pair_;
        team != MPI_COMM_NULL) {
      const auto time = [&](Repeat repeat) {
        const double seconds = time_each(team, exercises, repeat, order_.seconds);
        if (!std::ranges::all_of(exercises, &Exercise::check)) {
          tell_user(fmt::format("wrong data reached rank {} in '{}' of {} bytes", rank_, kind.name,
                                bytes));
          MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);  // Unwinding would wait for the others.
        }
        return seconds;
      };
      comm::set_waiting(wait == "poll"    ? comm::Waiting::poll
                        : wait == "sleep" ? comm::Waiting::sleep
                                          : comm::Waiting::poll_then_sleep);
      row.latency = time(&Exercise::take_turns) / (kind.shape == Shape::ping_pong ? 2 : 1);
      row.rate =
          row.threads / (kind.shape == Shape::collective ? row.latency : time(&Exercise::flood));
    }
    if (world_) {
      // The ranks that only watch must leave the cores alone.
      comm::set_waiting(comm::Waiting::sleep);
      world_->barrier().wait();
    }
    return row;
  }

  void begin_report() {
    if (rank_ != 0) {
      return;
    }
    report_ = {{"ranks", size_}, {"peer", size_ - 1}, {"echo", order_.echoes}};
    std::string heading = fmt::format("Ranks 0 and {} of {}\n", size_ - 1, size_);
    if (world_) {
      const comm::Route route = world_->route_to(size_ - 1);
      report_["route"] = {
          {"messages", route.messages}, {"windows", route.windows}, {"reason", route.reason}};
      heading += fmt::format("  messages  {}\n  windows   {}\n", route.messages, route.windows);
    }
    if (!order_.as_json) {
      fmt::print("{}\n{:<13} {:<6} {:>7} {:>9} {:>13} {:>17} {:>19}\n", heading, "operation",
                 "wait", "threads", "size", "latency (us)", "bandwidth (MB/s)",
                 "message rate (1/s)");
    }
  }

  void report(const Row& row) {
    const double microseconds = row.latency * 1e6;
    const double megabytes = row.rate * static_cast<double>(row.bytes) / 1e6;
    if (order_.as_json) {
      report_["results"].push_back({{"operation", row.operation},
                                    {"wait", row.wait},
                                    {"threads", row.threads},
                                    {"bytes", row.bytes},
                                    {"latency_us", microseconds},
                                    {"bandwidth_mb_per_s", megabytes},
                                    {"messages_per_s", row.rate}});
    } else if (rank_ == 0) {
      fmt::print("{:<13} {:<6} {:>7} {:>9} {:>13.3f} {:>17.1f} {:>19.0f}\n", row.operation,
                 row.wait, row.threads, to_string(Size{row.bytes}), microseconds, megabytes,
                 row.rate);
      std::fflush(stdout);
    }
  }

  const BenchOrder& order_;
  const std::vector<std::string> mpi_waits_{"poll"};
  int rank_ = 0;
  int size_ = 0;
  MPI_Comm pair_ = MPI_COMM_NULL;
  std::optional<comm::Communicator> world_;
  Json report_;
};

}  // namespace

void run_bench(const BenchOrder& order) { Bench(order).run(); }

}  // namespace weft::tools
