#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Values for UCX's settings that are lists, made from what the user has set.
namespace weft::comm::ucx {

/// For UCX_TLS. System V segments are open to the user's whole group, so that transport stays only
/// if the user names it.
std::string without_system_v(std::string_view users);

/// For UCX_NET_DEVICES. RDMA ports open no sockets, so those that the user allows stay.
std::string with_rdma_ports(std::vector<std::string> cards, const std::vector<std::string>& ports,
                            std::string_view users);

}  // namespace weft::comm::ucx
