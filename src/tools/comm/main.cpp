// weft-ranks, which `weft` runs in one of these ways:
//
//   load FD       does nothing, and so shows that the libraries are there
//   routes FD     writes to that descriptor, since MPI and UCX may print what they like
//   bench PLAN    measures, and first launches itself as `ranks PLAN` if nothing else has

#include <fmt/core.h>
#include <mpi.h>
#include <unistd.h>

#include <filesystem>
#include <weft/comm.hpp>

#include "base/file.hpp"
#include "base/log.hpp"
#include "tools/comm/bench.hpp"
#include "tools/comm/json.hpp"

namespace weft::tools {
namespace {

/// Rank 0 gives its routes, or why it has none.
void write_routes(int descriptor) {
  alarm(60);  // Other ranks may never come, and `weft` has more to show.
  if (!find_job_place().is_launched()) {
    // One rank needs no network, and Open MPI would take a quarter of a second to look for one.
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
  }
  Json answer;
  try {
    const auto world = comm::Communicator::world();
    for (int peer = 0; world.rank() == 0 && peer < world.size(); ++peer) {
      const comm::Route route = world.route_to(peer);
      answer["routes"].push_back({{"rank", peer},
                                  {"messages", route.messages},
                                  {"windows", route.windows},
                                  {"reason", route.reason}});
    }
  } catch (const comm::Error& error) {
    answer["obstacle"] = error.what();
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    write_all(descriptor, to_text(answer), "the routes");
  }
}

/// Becomes the launcher of the MPI that Weft was built with.
[[noreturn]] void launch_two_ranks([[maybe_unused]] const BenchOrder& order, const char* text) {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<const char*> command{access(WEFT_MPIEXEC, X_OK) == 0 ? WEFT_MPIEXEC : "mpiexec"};
#ifdef OPEN_MPI
  command.insert(command.end(), {"--oversubscribe", "--allow-run-as-root"});
  if (order.threads > 1) {
    command.insert(command.end(), {"--bind-to", "none"});
  }
#endif
  command.insert(command.end(), {"-n", "2", self.c_str(), "ranks", text, nullptr});
  execvp(command[0], const_cast<char* const*>(command.data()));
  fail_with_errno("start two ranks with", command[0]);
}

void bench(const char* text, bool is_launched) {
  const auto order = nlohmann::json::parse(text).get<BenchOrder>();
  if (!is_launched) {
    launch_two_ranks(order, text);
  }
  // MPI is slower when it must allow for threads, and its own figures should be its best.
  const int wanted = order.threads > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED;
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, wanted, &level);
  if (order.threads > 1 && level < wanted) {
    throw std::runtime_error("--threads needs an MPI that has MPI_THREAD_MULTIPLE");
  }
  run_bench(order);
  MPI_Finalize();
}

}  // namespace
}  // namespace weft::tools

int main(int argc, char** argv) try {
  using namespace weft::tools;
  const std::string_view job = argc == 3 ? argv[1] : "";
  if (job == "routes") {
    write_routes(std::stoi(argv[2]));
  } else if (job == "bench" || job == "ranks") {
    bench(argv[2], job == "ranks" || weft::find_job_place().is_launched());
  } else if (job != "load") {
    throw std::runtime_error("this program is for `weft info` and `weft bench comm` to run");
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  weft::tell_user(error.what());
  return EXIT_FAILURE;
}
