#include "comm/mpi/library.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "comm/error.hpp"

namespace weft::comm::mpi {
namespace {

bool inherited = false;

// On loading, since a program may start MPI and fork before it first calls Weft.
[[gnu::constructor]] void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] { inherited = has_started(); });
}

}  // namespace

bool has_started() {
  int flag = 0;
  MPI_Initialized(&flag);
  return flag != 0;
}

bool has_finished() {
  int flag = 0;
  MPI_Finalized(&flag);
  return flag != 0;
}

bool is_inherited() { return inherited; }

bool is_thread_safe() {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

// Libraries go on to say how they were built.
std::string library_name() {
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  text.resize(std::min(text.find('\0'), text.find_first_of(",\n")));
  std::ranges::replace(text, '\t', ' ');
  return text;
}

void start() {
  // Otherwise Open MPI 4 starts a daemon for a process that has no launcher, and needs ssh for it.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  int level = MPI_THREAD_SINGLE;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level));
}

void check(int code) {
  if (code != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    refuse(Fault::system, "MPI failed: {}", text.data());
  }
}

}  // namespace weft::comm::mpi
