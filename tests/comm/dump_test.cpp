#include <fmt/core.h>

#include <thread>

#include "comm/harness/ranks.hpp"
#include "core/dump/capture.hpp"

namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Dump, SaysWhatARankIsWaitingFor) {
  auto window = comm::Window<int>::allocate(world(), 1);
  const int value = 1;
  if (rank() == 0) {
    world().receive({}, 1, /*tag=*/0).wait();
    world().send({}, 1, /*tag=*/7).wait();
    window.put(comm::one(value), 1, 0, comm::Notice{}).wait();
    world().barrier().wait();
    return;
  }
  const comm::Event notice = window.wait(0, comm::Notice{});
  const comm::Event barrier = world().barrier();
  std::thread signaller([] {
    const std::string text = dump_with("s for receive from rank 0, with tag 7\n");
    EXPECT_THAT(text, HasSubstr(fmt::format("weft [process {}, rank 1] ", getpid())));
    EXPECT_THAT(text, HasSubstr("communicators: 1 (rank 1 of 2)"));
    EXPECT_THAT(text, ContainsRegex("wait for notice 0 from rank 0, in window [0-9]+, for"));
    EXPECT_THAT(text, HasSubstr("the part of rank 0 in a barrier"));
    world().send({}, 0, /*tag=*/0).wait();
  });
  world().receive({}, 0, /*tag=*/7).wait();
  signaller.join();
  notice.wait();
  barrier.wait();
}

}  // namespace
}  // namespace weft::test
