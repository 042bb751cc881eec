#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "comm/founding.hpp"

/// Communicators between the ranks of an MPI job.
namespace weft::comm {

/// Collective. The ranks agree on the transports, of those that `transports` allows. `mpi_comm`
/// points to an MPI_Comm; without one it is MPI_COMM_WORLD, and MPI is started if need be.
/// MPI_Finalize closes the channel, if nothing has before.
std::shared_ptr<Channel> join_job(const void* mpi_comm, std::size_t mpi_comm_bytes,
                                  std::string_view transports, Duration deadline);

}  // namespace weft::comm
