#pragma once

#include <mpi.h>

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "comm/transport.hpp"

namespace weft::comm::mpi {

/// A send or a receive that MPI has begun.
struct Flight {
  static constexpr int no_tag = -1;

  MPI_Request request = MPI_REQUEST_NULL;
  Done done;                            ///< May be empty.
  std::unique_ptr<std::byte[]> buffer;  ///< If the memory is the transport's own.
  std::size_t backlog = 0;              ///< What it adds to the transport's.
  int tag = no_tag;                     ///< Of a body on its way out, which no other may have yet.
};

/// Flights, oldest first. For one thread at a time.
class Flights {
 public:
  [[nodiscard]] bool empty() const { return flights_.empty(); }
  void add(Flight flight) { flights_.push_back(std::move(flight)); }

  /// Returns whether any had ended. They mostly end in order, so the rest of a long queue is only
  /// looked at when its head is stuck.
  bool land(const std::function<void(Flight&)>& landed) {
    constexpr std::size_t head = 64;
    return land_among(std::min(head, flights_.size()), landed) ||
           (flights_.size() > head && land_among(flights_.size(), landed));
  }

 private:
  bool land_among(std::size_t count, const std::function<void(Flight&)>& landed);

  std::deque<Flight> flights_;
  std::vector<MPI_Request> requests_;
  std::vector<int> ended_;
};

/// Segments as the arguments of an MPI call, with a datatype of their own if there are several.
class Layout {
 public:
  explicit Layout(Segments segments);
  ~Layout();
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  void* start = MPI_BOTTOM;
  int count = 1;
  MPI_Datatype type = MPI_BYTE;
};

}  // namespace weft::comm::mpi
