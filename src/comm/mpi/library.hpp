#pragma once

#include <mpi.h>

#include <string>

/// The state of MPI in this process.
namespace weft::comm::mpi {

bool has_started();
bool has_finished();
/// Whether the process was forked from one in which MPI had started. It must not call MPI.
bool is_inherited();
/// Whether any thread may call MPI at any time.
bool is_thread_safe();

/// Such as "Open MPI v4.1.4".
std::string library_name();

/// Asks for MPI_THREAD_MULTIPLE.
void start();

/// For calls on a program's own communicator, whose errors may be returned.
void check(int code);

}  // namespace weft::comm::mpi
