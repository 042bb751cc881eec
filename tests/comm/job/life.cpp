// Ways in which a program can start and end MPI around its communicators. Each needs a process of
// its own, so life_test.py names one, and judges what is printed and how the job ends.

#include <fmt/core.h>
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <vector>
#include <weft/comm.hpp>

namespace {

using namespace weft::comm;
using namespace std::chrono_literals;

void say(std::string_view text) {
  fmt::print("{}\n", text);
  std::fflush(stdout);
}

void say_refusal(auto call) try {
  call();
  say("no refusal");
} catch (const Error& error) {
  say(fmt::format("refused: {}", error.what()));
}

void say_size(Communicator& ranks) {
  int count = 1;
  ranks.all_reduce(one(count), one(count), Reduction::sum).wait();
  say(fmt::format("{} ranks", count));
}

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void bad_handles() {
  const auto refuse = [](auto comm) { say_refusal([&] { const Communicator ranks(comm); }); };
  refuse(MPI_COMM_WORLD);
  MPI_Init(nullptr, nullptr);
  refuse(MPI_COMM_NULL);
  refuse(std::conditional_t<sizeof(MPI_Comm) == sizeof(int), void*, int>{});
  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - own_rank(), 0, &bridge);
  refuse(bridge);
  MPI_Finalize();
  say_refusal([] { Communicator::world(); });
}

void disagree() {
  MPI_Init(nullptr, nullptr);
  const auto ask_for = [](const char* first, const char* second) {
    return Communicator::world({.transports = own_rank() == 0 ? first : second});
  };
  say_refusal([&] { ask_for("auto", "pigeon"); });
  say_refusal([&] { ask_for("ucx", "mpi"); });
  say("by " + ask_for("auto", "mpi").route_to(0).messages);
  MPI_Finalize();
}

void outlive_mpi() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() / 2, 0, &pair);
  Communicator all(MPI_COMM_WORLD);
  Communicator some(pair);
  MPI_Comm_free(&pair);
  const auto window = Window<int>::allocate(all, 1);
  say_size(some);
  MPI_Finalize();
  say_refusal([&] { all.barrier().wait(); });
}

void outlive_main() {
  static std::optional<Communicator> world;  // So it is destroyed after MPI is finalised.
  say_size(world.emplace(Communicator::world()));
}

/// MPI gives a freed communicator's context to the next one.
void leave_messages_behind() {
  for (int round = 0; round < 10; ++round) {
    Communicator world = Communicator::world();
    const int peer = 1 - world.rank();
    const std::vector<int> sent(eager_limit / sizeof(int), round);
    for (int i = 0; i < 100; ++i) {
      world.send(sent, peer, 0).wait();
    }
    world.barrier().wait();
    std::vector<int> received(sent.size());
    world.receive(received, peer, 0).wait();
    if (received != sent) {
      say("a stray message");
    }
  }
  say("done");
}

/// More than MPI sends at once, from a rank that then only waits in MPI.
void wait_in_mpi() {
  MPI_Init(nullptr, nullptr);
  Communicator world(MPI_COMM_WORLD);
  std::vector<char> data(eager_limit);
  for (int i = 0; i < 1000; ++i) {
    (world.rank() == 0 ? world.send(data, 1, i) : world.receive(data, 0, i)).wait();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  say("done");
  MPI_Finalize();
}

void fork_and_exit() {
  static Communicator world = Communicator::world();
  const pid_t child = fork();
  if (child == 0) {
    say_refusal([] { Communicator::world(); });
    say_refusal([] { world.barrier().wait(); });
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  say(fmt::format("child's status {}", status));
  say_size(world);
}

void fail_on_one_rank() {
  const Communicator world = Communicator::world();
  if (world.rank() == 1) {
    std::exit(3);
  }
  pause();
}

void fail_under_a_global() {
  static std::optional<Communicator> world;
  if (world.emplace(Communicator::world()).rank() == 1) {
    std::exit(3);
  }
  pause();
}

void fail_between_communicators() {
  if (Communicator::world().rank() == 1) {
    std::exit(3);
  }
  Communicator::world();
}

/// As if every rank returned the verdict of its own checks from main.
void fail_and_finalise_in_a_destructor() {
  static const std::unique_ptr<int, void (*)(const int*)> mpi(new int(MPI_Init(nullptr, nullptr)),
                                                              [](const int* result) {
                                                                delete result;
                                                                MPI_Finalize();
                                                                say("finalised");
                                                              });
  static std::optional<Communicator> world;
  std::exit(world.emplace(MPI_COMM_WORLD).rank() * 3);
}

void find_ucx_of_no_use() {
  setenv("UCX_TLS", "self", 1);
  say("by " + Communicator::world({.transports = "auto"}).route_to(0).messages);
}

void stop_a_rank() {
  Communicator world = Communicator::world({.deadline = 1s});
  if (world.rank() == 1) {
    std::raise(SIGSTOP);
  }
  world.receive({}, 1, 0).wait();
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> lives{
      {"bad-handles", bad_handles},
      {"disagree", disagree},
      {"outlive-mpi", outlive_mpi},
      {"outlive-main", outlive_main},
      {"leave-messages-behind", leave_messages_behind},
      {"wait-in-mpi", wait_in_mpi},
      {"fork-and-exit", fork_and_exit},
      {"fail-on-one-rank", fail_on_one_rank},
      {"fail-under-a-global", fail_under_a_global},
      {"fail-between-communicators", fail_between_communicators},
      {"fail-and-finalise-in-a-destructor", fail_and_finalise_in_a_destructor},
      {"find-ucx-of-no-use", find_ucx_of_no_use},
      {"stop-a-rank", stop_a_rank}};
  alarm(120);
  lives.at(argv[argc - 1])();
}
