#include "comm/ucx/lists.hpp"

#include <gtest/gtest.h>

namespace weft::comm::ucx {
namespace {

TEST(TransportList, HasSystemVOnlyIfTheUserNamesIt) {
  EXPECT_EQ(without_system_v(""), "^sysv");
  EXPECT_EQ(without_system_v("all"), "^sysv");
  EXPECT_EQ(without_system_v("^ib,tcp"), "^ib,tcp,sysv");
  EXPECT_EQ(without_system_v("rc,sm,self"), "rc,posix,cma,self");
  EXPECT_EQ(without_system_v("sysv,tcp"), "sysv,tcp");
}

TEST(CardList, HasTheRdmaPortsThatTheUserAllowsAndNoOtherCard) {
  const std::vector<std::string> ports{"mlx5_0:1", "mlx5_1:1"};
  EXPECT_EQ(with_rdma_ports({"lo"}, ports, ""), "lo,mlx5_0:1,mlx5_1:1");
  EXPECT_EQ(with_rdma_ports({"lo"}, ports, "eth0,mlx5_1:1"), "lo,mlx5_1:1");
  EXPECT_EQ(with_rdma_ports({"lo"}, ports, "^mlx5_1:1"), "lo,mlx5_0:1");
}

}  // namespace
}  // namespace weft::comm::ucx
