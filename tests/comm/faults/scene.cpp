#include "comm/faults/scene.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

namespace weft::test {
namespace {

constexpr Tag meeting_tag = 1000;

char state_of(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/stat", pid));
  char state = '?';
  status.ignore(256, ')') >> state;
  return state;
}

}  // namespace

Scene::Scene(std::chrono::milliseconds deadline)
    : world(Communicator::world({.deadline = deadline})), victim_pid_(is_victim() ? getpid() : 0) {
  world.all_reduce(one(victim_pid_), one(victim_pid_), Reduction::sum).wait();
}

void Scene::keep_the_victim_here() {
  while (is_victim()) {
    pause();
  }
}

std::int64_t Scene::meet(std::int64_t number) {
  const auto neighbour = [&](int step) {
    const int next = (world.rank() + step) % world.size();
    return next != victim ? next : (next + step) % world.size();
  };
  for (int lap = 0; lap < 2; ++lap) {
    std::int64_t got = -1;
    if (world.rank() == 0) {
      world.send(one(number), neighbour(1), meeting_tag).wait();
      world.receive(one(got), neighbour(world.size() - 1), meeting_tag).wait();
      EXPECT_EQ(got, number);
    } else {
      world.receive(one(number), neighbour(world.size() - 1), meeting_tag).wait();
      world.send(one(number), neighbour(1), meeting_tag).wait();
    }
  }
  return number;
}

Clock::time_point Scene::at_once(const std::function<void()>& deed) {
  meet();
  const Clock::rep before = Clock::now().time_since_epoch().count();
  if (world.rank() == 0) {
    deed();
  }
  return Clock::time_point(Clock::duration(meet(before)));
}

Clock::time_point Scene::signal_the_victim(int signal) {
  return at_once([&] { kill(victim_pid_, signal); });
}

Clock::time_point Scene::stop_the_victim() {
  return at_once([&] {
    kill(victim_pid_, SIGSTOP);
    for (const auto& thread :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/task", victim_pid_))) {
      while (state_of(std::stoi(thread.path().filename())) != 'T') {
        std::this_thread::sleep_for(1ms);
      }
    }
  });
}

Operations::Operations(Communicator& world, Window<std::int64_t>& window) {
  const auto number = [&](int index) { return one(numbers_.at(index)); };
  const auto add = [&](const char* name, Event event) {
    events_.emplace_back(name, std::move(event));
  };
  add("receive", world.receive(number(0), victim, 1));
  add("large receive", world.receive(in_, victim, 2));
  add("receive from any source", world.receive(number(1), any_source, 3));
  add("probe", world.probe(victim, any_tag));
  add("probe of any source", world.probe(any_source, 4));
  add("read", world.read(number(2), victim));
  add("wait for a notice", window.wait(victim, Notice{}));
  add("get", window.get(number(3), victim, 0));
  add("atomic", window.atomic(Reduction::sum, 1, victim, 1, number(4)));
  add("compare and exchange", window.compare_exchange(0, 1, victim, 1, number(5)));
  window.put(number(6), victim, 0);
  add("flush", window.flush(victim));
  add("send", world.send(out_, victim, 5));
  add("active message", world.send_active(1, {}, out_, victim));
  add("write", world.write(out_, victim));
  add("all-reduce", world.all_reduce(number(7), number(7), Reduction::sum));
  add("barrier", world.barrier());
}

void Operations::expect_all_pending() const {
  for (const auto& [name, event] : events_) {
    EXPECT_FALSE(event.is_done()) << name;
  }
}

void Operations::expect_all_to_fail() const {
  for (const auto& [name, event] : events_) {
    EXPECT_THAT([&] { event.wait(); }, fails_for_the_victim()) << name;
  }
}

}  // namespace weft::test

/// Weft starts MPI, and so decides whether the survivors finalise it.
int main(int argc, char** argv) {
  alarm(60);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return testing::UnitTest::GetInstance()->test_to_run_count() == 1 ? status : EXIT_FAILURE;
}
