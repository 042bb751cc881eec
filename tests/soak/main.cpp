// soak SECONDS [leak]: many threads create, launch and release in all three APIs, and what the
// process holds must stay flat. With `leak` the program itself loses some of everything.

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <future>
#include <span>
#include <thread>
#include <vector>

#include "soak/cycles.hpp"

namespace weft::soak {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int threads = 16;
constexpr std::array cycles{cycle_opencl, cycle_cuda_runtime, cycle_cuda_driver, cycle_sycl};
constexpr std::size_t fewest_rounds = 24;
constexpr std::size_t most_rounds = 100'000;
constexpr std::size_t rounds_per_build = 64;
/// A leak grows with the count of cycles, and a fifth of the time gives plenty. Other tests can
/// have the rest, in which Weft's threads also fall asleep and must be woken.
constexpr int rest_per_work = 4;

long heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

long resident_bytes() {
  malloc_trim(0);
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

long mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator(maps), {}, '\n');
}

long entries_of(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

struct Gauge {
  const char* name;
  long (*read)();
  long slack;  ///< For pools and tables, which grow when a round is busier than any before it.
};

constexpr std::array gauges{
    Gauge{"heap bytes", heap_bytes, 64 << 10},
    Gauge{"resident bytes", resident_bytes, 4 << 20},
    Gauge{"mappings", mappings, 4 * threads},
    Gauge{"threads", [] { return entries_of("/proc/self/task"); }, threads},
    Gauge{"descriptors", [] { return entries_of("/proc/self/fd"); }, 0},
};

using Sample = std::array<long, gauges.size()>;

/// Its threads are new, so whatever Weft keeps for a thread must go too.
void run_round(std::size_t round) {
  std::array<std::future<void>, threads> workers;
  for (int index = 0; index < threads; ++index) {
    workers[index] = std::async(std::launch::async, [=] {
      for (std::size_t step = 0; step < cycles.size(); ++step) {
        cycles[(index + step) % cycles.size()](static_cast<int>(round * 3) + index);
      }
    });
  }
  if (round % rounds_per_build == 0) cycle_compiler();
  for (std::future<void>& worker : workers) worker.get();
}

void leak() {
  static auto& lost = *new std::deque<std::string>;
  lost.emplace_back(4 << 20, 'x');
  WEFT_REQUIRE(open("/dev/null", O_RDONLY) >= 0);
  for (int count = 0; count < 8; ++count) std::thread(pause).detach();  // Stacks are mappings.
}

/// The first quarter warms up. A gauge has grown if all of the last is above all of the second.
bool is_flat(std::span<const Sample> samples) {
  const std::size_t quarter = samples.size() / 4;
  bool are_all_flat = true;
  for (std::size_t index = 0; index < gauges.size(); ++index) {
    const auto reading = [&](const Sample& sample) { return sample[index]; };
    const auto early = std::ranges::minmax(samples.subspan(quarter, quarter), {}, reading);
    const auto late = std::ranges::minmax(samples.last(quarter), {}, reading);
    const bool grows = late.min[index] > early.max[index] + gauges[index].slack;
    fmt::print("{}: {}, from {}-{} to {}-{}\n", gauges[index].name, grows ? "growing" : "flat",
               early.min[index], early.max[index], late.min[index], late.max[index]);
    are_all_flat &= !grows;
  }
  return are_all_flat;
}

bool soak(std::chrono::seconds length, bool leaks) {
  std::vector<Sample> samples(most_rounds);  // Filled now, or it would itself look like a leak.
  const Clock::time_point end = Clock::now() + length;
  std::size_t round = 0;
  for (; round < fewest_rounds || (round < most_rounds && Clock::now() < end); ++round) {
    const std::clock_t start = std::clock();
    run_round(round);
    if (leaks) leak();
    std::ranges::transform(gauges, samples[round].begin(),
                           [](auto& gauge) { return gauge.read(); });
    const std::chrono::microseconds work(std::clock() - start);
    std::this_thread::sleep_until(std::min(end, Clock::now() + (rest_per_work * work)));
  }
  fmt::print("{} cycles on {} threads at a time\n", round * threads * cycles.size(), threads);
  return is_flat(std::span(samples).first(round));
}

}  // namespace
}  // namespace weft::soak

int main(int count, char** words) try {
  if (count < 2) throw std::invalid_argument("usage: soak SECONDS [leak]");
  return weft::soak::soak(std::chrono::seconds(std::stoi(words[1])), count > 2) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "soak: {}\n", error.what());
  return 2;
}
