#pragma once

#include <memory>

#include "comm/ucx/station.hpp"

/// Puts and gets that the network does by itself. Without RDMA, UCX would imitate them with
/// messages of its own, which is slower than Weft's and writes without a check, so these return
/// null. A user who sets UCX_TCP_PUT_ENABLE=y gets UCX's all the same.
namespace weft::comm::ucx {

std::unique_ptr<Exposure> expose(std::shared_ptr<Station> station, const Segment& memory);
std::unique_ptr<RemoteMemory> attach(std::shared_ptr<Peer> peer, Bytes key);

}  // namespace weft::comm::ucx
