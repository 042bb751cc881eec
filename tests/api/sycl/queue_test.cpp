// Devices, queues, events, host tasks and errors.

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "support/device.hpp"

// A program's own macros neither break the headers nor are lost in them.
#define D 1
#define K 2
#define M 3
#define N 4
#define I 5  // As <complex.h> does.
#include <sycl/sycl.hpp>
static_assert(D + K + M + N + I == 15);

#include "api/sycl/support.hpp"

namespace weft::test {
namespace {

using sycl::errc;
using testing::ElementsAre;
using testing::HasSubstr;
namespace info = sycl::info;

TEST(Devices, TheDefaultIsTheFirstOfTheFirstPlatform) {
  const sycl::device device;
  EXPECT_EQ(device, sycl::platform::get_platforms().front().get_devices().front());
  EXPECT_EQ(device, sycl::device(sycl::default_selector_v));
  EXPECT_EQ(device, sycl::default_selector().select_device());
  EXPECT_EQ(device.is_cpu(), on_cpu());
  EXPECT_THAT(device.get_info<info::device::sub_group_sizes>(), ElementsAre(32));
}

TEST(Devices, ASelectorThatFindsNoneIsToldWhatThereIs) {
  EXPECT_THAT([] { sycl::queue{sycl::accelerator_selector_v}; },
              refused(errc::runtime, "no device suits the selector. Weft has "));
}

TEST(Devices, OnlyAGpuHasAUuidAndABandwidth) {
  namespace intel = sycl::ext::intel::info::device;
  const sycl::device device;
  ASSERT_EQ(device.has(sycl::aspect::ext_intel_device_info_uuid), device.is_gpu());
  if (device.is_gpu()) {
    EXPECT_THAT(device.get_info<intel::uuid>(), testing::Contains(testing::Ne(0)));
    EXPECT_GT(device.get_info<intel::max_mem_bandwidth>(), 0U);
    namespace codeplay = sycl::ext::codeplay::experimental::info::device;
    EXPECT_GE(device.get_info<codeplay::max_registers_per_work_group>(), 32768U);
  } else {
    EXPECT_THAT([&] { device.get_info<intel::uuid>(); },
                refused(errc::feature_not_supported, "has no 'uuid'"));
    EXPECT_TRUE(
        device.ext_oneapi_architecture_is(sycl::ext::oneapi::experimental::architecture::x86_64));
  }
}

TEST(Devices, AnswerWhatCodeThatWasMigratedFromCudaAsks) {
  const sycl::device device;
  EXPECT_THAT(device.get_info<info::device::version>(), testing::MatchesRegex("[0-9]+\\.[0-9.]+"));
  EXPECT_EQ((std::ostringstream() << device.get_backend()).str(),
            device.is_cpu() ? "ext_weft_cpu" : "ext_oneapi_cuda");
  EXPECT_FALSE(device.has(sycl::aspect::ext_intel_device_id));
  EXPECT_THAT([&] { device.get_info<sycl::ext::intel::info::device::device_id>(); },
              refused(errc::feature_not_supported, "has no 'device_id'"));
}

TEST(Devices, PeerAccessIsEnabledAndDisabledOnce) {
  WEFT_NEEDS_TWO_DEVICES();
  auto devices = sycl::platform().get_devices();
  if (!devices[0].ext_oneapi_can_access_peer(devices[1])) GTEST_SKIP() << "they have no link";
  devices[0].ext_oneapi_enable_peer_access(devices[1]);
  EXPECT_THAT([&] { devices[0].ext_oneapi_enable_peer_access(devices[1]); },
              refused(errc::invalid, "already enabled"));
  devices[0].ext_oneapi_disable_peer_access(devices[1]);
  EXPECT_THAT([&] { devices[0].ext_oneapi_disable_peer_access(devices[1]); },
              refused(errc::invalid, "already disabled"));
}

TEST(Queues, ShareTheirPlatformsContextAndKeepTheirProperties) {
  namespace priority = sycl::ext::oneapi::property::queue;
  const sycl::queue plain;
  const sycl::queue urgent({priority::priority_high(), sycl::property::queue::in_order()});
  EXPECT_EQ(plain.get_context(), urgent.get_context());
  EXPECT_TRUE(urgent.is_in_order() && urgent.has_property<priority::priority_high>());
  EXPECT_THAT([&] { plain.get_property<priority::priority_high>(); },
              refused(errc::invalid, "not made with this property"));
  EXPECT_THAT([] { sycl::queue({priority::priority_high(), priority::priority_low()}); },
              refused(errc::invalid, "only one priority"));
}

TEST(Queues, ACommandWaitsForItsEventsAndForBarriersButNotForOthers) {
  sycl::queue queue;
  auto memory = shared<int>(queue, 3);
  int* const values = memory.data();
  std::promise<void> gate;
  const sycl::event held = queue.submit([&](sycl::handler& group) {
    group.host_task([&] {
      gate.get_future().wait();
      values[0] = 1;
    });
  });
  const sycl::event next = queue.single_task(held, [=] { values[1] = values[0] + 1; });
  queue.submit([](sycl::handler& group) { group.host_task([] {}); }).wait();
  queue.ext_oneapi_submit_barrier();
  queue.single_task([=] { values[2] = values[1] + 1; });

  EXPECT_THAT(next.get_wait_list(), ElementsAre(held));
  EXPECT_EQ(next.get_info<info::event::command_execution_status>(),
            info::event_command_status::submitted);
  EXPECT_FALSE(queue.ext_oneapi_empty());
  gate.set_value();
  queue.wait();
  EXPECT_THAT(memory, ElementsAre(1, 2, 3));
}

TEST(Events, HaveTimesInOrderOnlyIfTheirQueueKeepsThem) {
  namespace times = info::event_profiling;
  const auto run = [](sycl::queue queue) { return queue.single_task([] {}); };
  const sycl::event timed = run(sycl::queue(sycl::property::queue::enable_profiling()));
  EXPECT_LE(timed.get_profiling_info<times::command_submit>(),
            timed.get_profiling_info<times::command_start>());
  EXPECT_LE(timed.get_profiling_info<times::command_start>(),
            timed.get_profiling_info<times::command_end>());
  EXPECT_THAT([&] { run(sycl::queue()).get_profiling_info<times::command_end>(); },
              refused(errc::invalid, "enable_profiling"));
}

TEST(Errors, AGroupHasOneCommand) {
  const auto twice = [](sycl::handler& group) {
    group.host_task([] {});
    group.host_task([] {});
  };
  EXPECT_THAT([&] { sycl::queue().submit(twice); }, refused(errc::runtime, "only one kernel"));
}

TEST(Errors, WhatAHostTaskThrowsReachesTheHandlerOnceEvenAtTheQueuesEnd) {
  std::vector<std::string> heard;
  const auto listen = [&](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) {
      try {
        std::rethrow_exception(error);
      } catch (const std::logic_error& thrown) {
        heard.emplace_back(thrown.what());
      }
    }
  };
  {
    const sycl::context context(listen);
    sycl::queue queue(context, sycl::device());
    const auto fail = [&](const char* what) {
      return queue.submit(
          [=](sycl::handler& group) { group.host_task([=] { throw std::logic_error(what); }); });
    };
    fail("first").wait_and_throw();
    queue.wait_and_throw();
    fail("second").wait();
    EXPECT_THAT(heard, ElementsAre("first"));
  }
  EXPECT_THAT(heard, ElementsAre("first", "second"));
}

sycl::event fault(sycl::queue& queue) {
  int* const nowhere = nullptr;
  return queue.single_task([=] { *nowhere = 1; });
}

TEST(Errors, AFaultReachesTheHandlerOrElseTheWait) {
  WEFT_ONLY_ON_CPU("a fault loses a GPU");
  sycl::queue handled(
      [](const sycl::exception_list& all) { std::rethrow_exception(*all.begin()); });
  fault(handled).wait();
  EXPECT_THAT([&] { handled.throw_asynchronous(); }, refused(errc::kernel, "queue_test"));
  sycl::queue plain;
  EXPECT_THAT([&] { fault(plain).wait(); }, refused(errc::kernel, "queue_test"));
  plain.wait_and_throw();
}

void fail_an_assertion() {
  const int seven = std::getenv("WEFT_NO_SUCH_SETTING") == nullptr ? 7 : 8;
  sycl::queue().single_task([=] { assert(seven == 8); }).wait();
}

void leave_an_error() {
  sycl::queue queue;
  queue.submit(
      [](sycl::handler& group) { group.host_task([] { throw std::logic_error("lost"); }); });
  queue.wait();
}

TEST(ErrorsDeathTest, AFailedAssertionOrAnErrorWithNoHandlerEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fail_an_assertion(), testing::KilledBySignal(SIGABRT), "seven == 8");
  EXPECT_DEATH(leave_an_error(), "has no handler: lost");
}

TEST(Launches, ARangeThatDoesNotDivideOrAGroupThatIsTooLargeIsRefused) {
  const auto launch = [](sycl::range<2> all, sycl::range<2> group) {
    return [=] { sycl::queue().parallel_for(sycl::nd_range(all, group), [](sycl::nd_item<2>) {}); };
  };
  EXPECT_THAT(
      launch({8, 10}, {4, 4}),
      refused(errc::nd_range,
              "in dimension 1, the global range 10 is not a multiple of the local range 4"));
  EXPECT_THAT(launch({64, 64}, {64, 32}), refused(errc::nd_range, "work-groups of 64 x 32"));
  EXPECT_THAT(launch({8, 8}, {0, 1}), refused(errc::nd_range, "work-groups of 0 x 1"));
  launch({0, 8}, {0, 0})();
}

TEST(Launches, AKernelsAttributesAreHeldAgainstTheLaunchAndTheDevice) {
  sycl::queue queue;
  const auto sized = [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 4)]] {};
  queue.parallel_for(sycl::nd_range<2>({4, 4}, {2, 4}), sized).wait();
  EXPECT_THAT([&] { queue.parallel_for(sycl::nd_range<2>({4, 4}, {4, 2}), sized); },
              refused(errc::nd_range, "requires work-groups of 2 x 4, not 4 x 2"));
  EXPECT_THAT([&] { queue.single_task([]() [[sycl::device_has(sycl::aspect::accelerator)]] {}); },
              refused(errc::kernel_not_supported, "device_has"));
  EXPECT_THAT([&] { queue.single_task([]() [[sycl::reqd_sub_group_size(7)]] {}); },
              refused(errc::kernel_not_supported, "sub-groups of 7"));
}

TEST(Launches, AHierarchicalGroupOfNoStatedSizeHasOneWorkItem) {
  sycl::queue queue;
  auto memory = shared<int>(queue, 4);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(3), [to = memory.data()](sycl::group<1> group) {
      group.parallel_for_work_item([&](sycl::h_item<1> item) { ++to[item.get_global_id(0) % 4]; });
    });
  });
  queue.wait();
  EXPECT_THAT(memory, ElementsAre(1, 1, 1, 0));
}

TEST(Launches, LambdasThatOnlyTheHostSeesDoNotConfuseKernels) {
  sycl::queue queue;
  auto memory = shared<int>(queue, 2);
  int* const values = memory.data();
#ifndef __SYCL_DEVICE_ONLY__
  [] {}();
#endif
  queue.single_task([=] { values[0] = 1; });
  queue.single_task([=] { values[1] = 2; });
  queue.wait();
  EXPECT_THAT(memory, ElementsAre(1, 2));
}

template <class Function>
void run_unnamed(Function function) {
  sycl::queue().single_task([=] { function(); }).wait();
}

TEST(Launches, KernelsThatSuchALambdaDoesConfuseAreRefused) {
#ifndef __SYCL_DEVICE_ONLY__
  [] {}();
#endif
  const auto first = [] {};
  const auto second = [] {};
  EXPECT_THAT([&] { run_unnamed(first); }, refused(errc::kernel, "more than one kernel"));
  EXPECT_THAT([&] { run_unnamed(second); }, refused(errc::kernel, "more than one kernel"));
}

TEST(Launches, AStructHasTheHostsLayout) {
  struct Wide {
    char tag;
    alignas(std::max_align_t) int value;
  };
  sycl::queue queue;
  auto memory = shared<Wide>(queue, 2, {'a', 9});
  queue.single_task([wide = memory.data()] { wide[0].value += wide[1].value; }).wait();
  EXPECT_EQ(memory[0].value, 18);
}

TEST(Streams, EachWorkItemHasItsOwnLineAndFormat) {
  sycl::queue queue;
  testing::internal::CaptureStdout();
  queue.submit([](sycl::handler& group) {
    const sycl::stream out(1024, 80, group);
    group.parallel_for(2, [=](sycl::id<1> at) {
      if (at == 1) out << sycl::hex << sycl::showbase;
      out << sycl::setw(12) << "a long word" << ' ' << at << ' ' << short{-16} << ' ' << sycl::fixed
          << sycl::setprecision(2) << sycl::float2(1, 0.5) << ' ' << true << sycl::endl;
    });
  });
  queue.wait();
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              testing::AllOf(HasSubstr(" a long word {0} -16 {1.00, 0.50} true\n"),
                             HasSubstr(" a long word {0x1} 0xfff0 {1.00, 0.50} true\n")));
}

void exit_while_printing() {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  sycl::queue queue{sycl::property::queue::in_order()};
  const auto print = [&](int value) {
    return queue.submit([&](sycl::handler& group) {
      const sycl::stream out(64, 64, group);
      group.single_task([=] { out << sycl::hex << value << sycl::endl; });
    });
  };
  print(0xaa).wait();
  queue.submit([](sycl::handler& group) {
    group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
  });
  print(0xbb);
  std::exit(0);
}

TEST(StreamsDeathTest, WhatIsInFlightAtTheExitStillPrints) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_while_printing(), testing::ExitedWithCode(0), "aa\nbb\n");
}

}  // namespace
}  // namespace weft::test
