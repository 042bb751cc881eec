#pragma once

#include <mpi.h>

#include <memory>

#include "comm/transport.hpp"

/// The transport for machines without UCX. It uses only standard calls of MPI 3.
namespace weft::comm::mpi {

/// Collective. Below MPI_THREAD_MULTIPLE, only the calling thread will call MPI.
std::unique_ptr<Transport> make_transport(MPI_Comm comm);

/// For the thread that finalises MPI: from now on, it is the one that calls MPI for all transports.
void take_over_transports();
/// Collective. Returns once all that any transport sent has arrived.
void drain_transports();
/// Leaves MPI alone from now on, without waiting for any peer.
void halt_transports();

}  // namespace weft::comm::mpi
