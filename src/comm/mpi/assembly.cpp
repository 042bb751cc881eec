#include "comm/mpi/assembly.hpp"

#include <algorithm>
#include <thread>

#include "comm/error.hpp"
#include "comm/mpi/library.hpp"
#include "comm/progress.hpp"

namespace weft::comm::mpi {

Assembly::Assembly(MPI_Comm comm) : comm_(comm) {
  check(MPI_Comm_rank(comm, &rank_));
  check(MPI_Comm_size(comm, &size_));

  MPI_Request arrival = MPI_REQUEST_NULL;
  check(MPI_Ibarrier(comm, &arrival));
  for (const Clock::time_point start = Clock::now();;) {
    int have_all_come = 0;
    check(MPI_Test(&arrival, &have_all_come, MPI_STATUS_IGNORE));
    if (have_all_come != 0) {
      break;
    }
    // A late rank may be waiting for something that only this thread can send.
    if (!Progress::poll()) {
      std::this_thread::sleep_for(
          std::min<Clock::duration>((Clock::now() - start) / 8, std::chrono::milliseconds(2)));
    }
  }
}

std::vector<Assembly::Contribution> Assembly::exchange(bool is_refusal, Bytes own) {
  struct Label {
    int is_refusal;
    int bytes;
  };
  const Label own_label{is_refusal ? 1 : 0, static_cast<int>(own.size())};
  std::vector<Label> labels(size_);
  check(MPI_Allgather(&own_label, 2, MPI_INT, labels.data(), 2, MPI_INT, comm_));

  std::vector<int> counts;
  std::vector<int> offsets{0};
  for (const Label& label : labels) {
    counts.push_back(label.bytes);
    offsets.push_back(offsets.back() + label.bytes);
  }
  std::vector<std::byte> all(offsets.back());
  if (!all.empty()) {
    check(MPI_Allgatherv(own.data(), own_label.bytes, MPI_BYTE, all.data(), counts.data(),
                         offsets.data(), MPI_BYTE, comm_));
  }

  std::vector<Contribution> contributions;
  contributions.reserve(size_);
  for (int rank = 0; rank < size_; ++rank) {
    contributions.push_back({labels[rank].is_refusal != 0,
                             {all.begin() + offsets[rank], all.begin() + offsets[rank + 1]}});
  }
  return contributions;
}

std::vector<std::vector<std::byte>> Assembly::all_gather(Bytes own) {
  std::vector<std::vector<std::byte>> gathered;
  for (auto& [is_refusal, bytes] : exchange(false, own)) {
    if (is_refusal) {
      has_heard_refusal_ = true;
      const int rank = static_cast<int>(gathered.size());
      const std::string_view why(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      blame(Fault::mismatch, rank, "rank {} cannot take part: {}", rank, why);
    }
    gathered.push_back(std::move(bytes));
  }
  return gathered;
}

void Assembly::all_or_none(const std::function<void()>& step) {
  has_heard_refusal_ = false;
  try {
    step();
  } catch (...) {
    const Error error = as_error(std::current_exception());
    if (!has_heard_refusal_) {
      exchange(true, std::as_bytes(std::span(std::string_view(error.what()))));
    }
    throw Error(error);
  }
  all_gather({});
}

}  // namespace weft::comm::mpi
