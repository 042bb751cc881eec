#include "comm/mpi/flights.hpp"

#include <algorithm>

namespace weft::comm::mpi {

bool Flights::land_among(std::size_t count, const std::function<void(Flight&)>& landed) {
  if (count == 0) {
    return false;
  }
  const auto last = flights_.begin() + static_cast<std::ptrdiff_t>(count);
  requests_.resize(count);
  ended_.resize(count);
  std::transform(flights_.begin(), last, requests_.begin(), std::mem_fn(&Flight::request));

  int ended_count = 0;
  MPI_Testsome(static_cast<int>(count), requests_.data(), &ended_count, ended_.data(),
               MPI_STATUSES_IGNORE);
  if (ended_count <= 0) {
    return false;
  }
  for (const int index : std::span(ended_).first(ended_count)) {
    flights_[index].request = MPI_REQUEST_NULL;
    landed(flights_[index]);
  }
  const auto has_ended = [](const Flight& flight) { return flight.request == MPI_REQUEST_NULL; };
  flights_.erase(std::remove_if(flights_.begin(), last, has_ended), last);
  return true;
}

Layout::Layout(Segments segments) {
  if (segments.size() == 1) {
    start = segments[0].start;
    count = static_cast<int>(segments[0].size);
    return;
  }
  std::vector<int> sizes;
  std::vector<MPI_Aint> addresses;
  for (const Segment& segment : segments) {
    sizes.push_back(static_cast<int>(segment.size));
    MPI_Get_address(segment.start, &addresses.emplace_back());
  }
  MPI_Type_create_hindexed(static_cast<int>(sizes.size()), sizes.data(), addresses.data(), MPI_BYTE,
                           &type);
  MPI_Type_commit(&type);
}

// MPI keeps the type for the calls that are still using it.
Layout::~Layout() {
  if (type != MPI_BYTE) {
    MPI_Type_free(&type);
  }
}

}  // namespace weft::comm::mpi
