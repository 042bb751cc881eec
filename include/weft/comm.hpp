#pragma once

/// Communication between ranks, as commands of the same streams, queues and graphs as kernels.
///
///     auto world = weft::comm::Communicator::world();
///     produce<<<blocks, threads, 0, stream>>>(values);
///     world.send({values, count}, peer, tag, stream);
///
/// Link with -lweft-comm.

#if __cplusplus < 202002L
#error "<weft/comm.hpp> needs C++20: compile with -std=c++20"
#endif

#include <weft/comm/communicator.hpp>
#include <weft/comm/connection.hpp>
#include <weft/comm/window.hpp>
