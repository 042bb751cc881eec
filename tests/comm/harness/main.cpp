#include <fmt/core.h>
#include <mpi.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "comm/harness/ranks.hpp"

namespace weft::test {
namespace {

int own_rank = 0;
int rank_count = 1;
std::optional<comm::Communicator> shared_world;
std::string last_words;

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

/// The launcher then ends the other ranks, which would otherwise wait for this one.
void give_up(int /*signal*/) {
  [[maybe_unused]] const auto written = write(STDOUT_FILENO, last_words.data(), last_words.size());
  _exit(EXIT_FAILURE);
}

void watch(const std::string& name) {
  alarm(0);
  last_words = fmt::format("Rank {} of {} HANGS in {}\n", rank(), ranks(), name);
  const char* const patience = std::getenv("COMM_TEST_PATIENCE");
  allow(std::chrono::seconds(patience != nullptr ? std::stoi(patience) : 120));
}

class Reporter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    name_ = fmt::format("{}.{}", test.test_suite_name(), test.name());
    watch(name_);
  }

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.failed()) {
      say(fmt::format("Rank {} of {} FAILED {}\n{}:{}: {}\n", rank(), ranks(), name_,
                      part.file_name() != nullptr ? part.file_name() : "", part.line_number(),
                      part.message()));
    } else if (part.skipped() && rank() == 0) {
      say(fmt::format("Skipped {}: {}\n", name_, part.message()));
    }
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed()) {
      _exit(EXIT_FAILURE);
    }
    if (shared_world) {
      shared_world->barrier().wait();
    }
    if (rank() == 0 && !GTEST_FLAG_GET(brief)) {
      say(fmt::format("{:6} ms  {}\n", test.result()->elapsed_time(), name_));
    }
  }

  std::string name_;
};

Setup read_setup() {
  const char* const variable = std::getenv("COMM_TEST_SETUP");
  if (variable == nullptr) {
    return {};
  }
  const std::string_view name = variable;
  const bool is_tcp = name.ends_with("tcp");
  return {name.starts_with("shm+"), is_tcp || name.ends_with("ucx") ? "ucx" : "mpi", is_tcp,
          name.ends_with("plain")};
}

int run(int argc, char** argv) {
  int level = 0;
  if (setup().is_plain) {
    MPI_Init(&argc, &argv);
  } else {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  std::signal(SIGALRM, give_up);

  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest& all = *testing::UnitTest::GetInstance();
  testing::TestEventListeners& listeners = all.listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Reporter);
  const int status = RUN_ALL_TESTS();

  watch("the end of the program");
  shared_world.reset();
  MPI_Finalize();
  if (rank() == 0) {
    say(fmt::format("{} tests passed and {} were skipped, in {} ms.\n", all.successful_test_count(),
                    all.skipped_test_count(), all.elapsed_time()));
  }
  return all.test_to_run_count() > 0 ? status : EXIT_FAILURE;
}

}  // namespace

const Setup& setup() {
  static const Setup asked_for = read_setup();
  return asked_for;
}

comm::Communicator& world() {
  if (!shared_world) {
    shared_world.emplace(MPI_COMM_WORLD);
  }
  return *shared_world;
}

int rank() { return own_rank; }
int ranks() { return rank_count; }

void allow(std::chrono::seconds time) { alarm(time.count()); }

}  // namespace weft::test

int main(int argc, char** argv) { return weft::test::run(argc, argv); }
