// The commands that other libraries add to streams and graphs, and their failures.

#include "api/cuda/graphs.hpp"
#include "base/file.hpp"
#include "core/address_table.hpp"
#include "core/errand.hpp"
#include "core/shared_pages.hpp"
#include "runtime/language.hpp"
#include "support/expect_error.hpp"
#include "support/scratch_folder.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

class LibraryCalls : public Cuda {
 protected:
  static void submit(cudaStream_t on, std::function<core::Call()> make) {
    runtime::Language::find(runtime::Language::Name::cuda)
        ->submit(on, {"greet rank 3", std::move(make)}, {});
  }

  /// A call that shifts a digit into `number` when it runs, and into `made` when it is made.
  void call_digit(cudaStream_t on, int digit) {
    submit(on, [this, digit] {
      made = (made * 10) + digit;
      return core::Call{[this, digit] {
        *number = (*number * 10) + digit;
        return nullptr;
      }};
    });
  }
  void launch_digit(cudaStream_t on, int digit) {
    EXPECT_OK(launch(append_digit, one_thread(on), number, digit));
  }
  static void fail_on(cudaStream_t on) {
    submit(on, [] { return failing_call("rank 3 is lost"); });
  }

  int* number = make_managed<int>();
  int made = 0;
  cudaStream_t stream = make_stream();
};

TEST_F(LibraryCalls, TakeTheirPlaceInEveryKindOfStream) {
  for (cudaStream_t on : {stream, cudaStream_t{}, cudaStreamPerThread}) {
    launch_digit(on, 1);
    call_digit(on, 2);
  }
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(*number, 121212);
}

TEST_F(LibraryCalls, AreNotMadeForAStreamThatRefusesThem) {
  capture(make_stream(cudaStreamNonBlocking), [&] {
    EXPECT_OK(cudaStreamDestroy(stream));
    EXPECT_THAT([&] { call_digit(stream, 1); },
                fails_with(Cause::invalid_value, "is not a live stream"));
  });
  EXPECT_EQ(made, 0);
}

TEST_F(LibraryCalls, AreMadeAtEachLaunchInTheOrderOfCapture) {
  cudaStream_t side = make_stream();
  int* const other = make_managed<int>();
  cudaGraphExec_t executable = instantiate(capture(stream, [&] {
    EXPECT_OK(order(stream, side));
    EXPECT_OK(launch(add, one_thread(stream), other, 1));
    call_digit(stream, 1);
    submit(side, [this] {
      made = (made * 10) + 2;
      return core::Call{[] { return nullptr; }};
    });
    EXPECT_OK(order(side, stream));
  }));
  EXPECT_EQ(made, 0);

  run(executable);
  run(executable);

  EXPECT_EQ(made, 1212);
  EXPECT_EQ(*number, 11);
}

TEST_F(LibraryCalls, SurviveCloningNestingAndUpdates) {
  cudaGraph_t original = capture(stream, [&] { call_digit(stream, 1); });
  cudaGraph_t clone = nullptr;
  cudaGraph_t outer = make_graph();
  cudaGraphNode_t child = nullptr;
  EXPECT_OK(cudaGraphClone(&clone, original));
  EXPECT_OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, original));
  add_digit(outer, number, 2, {child});
  EXPECT_OK(cudaGraphDestroy(original));
  cudaGraphExec_t executable = instantiate(clone);

  run(instantiate(outer));
  run(executable);
  cudaGraphExecUpdateResultInfo result{};
  EXPECT_OK(
      cudaGraphExecUpdate(executable, capture(stream, [&] { call_digit(stream, 3); }), &result));
  run(executable);

  EXPECT_EQ(*number, 1213);
}

TEST_F(LibraryCalls, AreHostNodesWhoseParametersStandForThem) {
  cudaGraph_t graph = capture(stream, [&] { call_digit(stream, 1); });
  cudaGraphNode_t node = nodes_of(graph).at(0);
  cudaGraphNode_t copy = nullptr;
  cudaHostNodeParams parameters{};
  EXPECT_OK(cudaGraphHostNodeGetParams(node, &parameters));
  EXPECT_OK(cudaGraphAddHostNode(&copy, graph, &node, 1, &parameters));
  const cudaHostNodeParams plain{[](void* data) { *static_cast<int*>(data) = 7; }, number};
  EXPECT_OK(cudaGraphHostNodeSetParams(node, &plain));

  cudaGraphExec_t executable = instantiate(graph);
  run(executable);

  EXPECT_EQ(*number, 71);
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_EQ(cudaGraphAddHostNode(&copy, make_graph(), nullptr, 0, &parameters),
            cudaErrorInvalidValue);
}

TEST_F(LibraryCalls, AreDrawnWithTheirNames) {
  const ScratchFolder folder;
  const std::string path = folder / "graph.dot";

  EXPECT_OK(
      cudaGraphDebugDotPrint(capture(stream, [&] { call_digit(stream, 1); }), path.c_str(), 0));

  EXPECT_THAT(read_file(path), HasSubstr("HOST\\ngreet rank 3"));
}

TEST_F(LibraryCalls, ALaunchIsRefusedWholeIfOneCannotBeMade) {
  cudaGraphExec_t executable = instantiate(capture(stream, [&] {
    launch_digit(stream, 1);
    submit(stream, []() -> core::Call { throw std::runtime_error("it is closed"); });
  }));

  testing::internal::CaptureStderr();
  EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaErrorExternalDevice);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("'greet rank 3': it is closed"));

  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(*number, 0);
}

TEST_F(LibraryCalls, EveryWaitForAStreamReportsAFailureOnceAndRestartsIt) {
  int copied = 0;
  const std::function<cudaError_t()> waits[] = {
      [&] { return cudaStreamSynchronize(stream); },
      [&] { return cudaStreamQuery(stream); },
      [&] { return cudaStreamSynchronize(nullptr); },
      [&] { return cudaDeviceSynchronize(); },
      [&] { return cudaMemcpy(&copied, number, sizeof copied, cudaMemcpyDefault); },
  };
  for (const auto& wait : waits) {
    *number = 0;
    testing::internal::CaptureStderr();
    fail_on(stream);
    launch_digit(stream, 1);

    EXPECT_EQ(wait(), cudaErrorExternalDevice);

    launch_digit(stream, 2);
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT_EQ(*number, 2);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "weft: rank 3 is lost\n");
  }
}

TEST_F(LibraryCalls, AFailureSpreadsByEventsAndImplicitOrderAndNoFurther) {
  cudaStream_t waiting = make_stream(cudaStreamNonBlocking);
  cudaStream_t apart = make_stream(cudaStreamNonBlocking);
  cudaEvent_t event = make_event();
  fail_on(nullptr);
  launch_digit(stream, 1);
  EXPECT_OK(cudaEventRecord(event, stream));
  EXPECT_OK(cudaStreamWaitEvent(waiting, event));
  launch_digit(waiting, 2);
  launch_digit(apart, 3);

  EXPECT_OK(cudaStreamSynchronize(apart));
  EXPECT_EQ(cudaEventSynchronize(event), cudaErrorExternalDevice);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorExternalDevice);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaErrorExternalDevice);
  EXPECT_EQ(cudaStreamSynchronize(waiting), cudaErrorExternalDevice);

  EXPECT_OK(cudaStreamWaitEvent(waiting, event));
  launch_digit(waiting, 4);
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(*number, 34);
}

TEST_F(LibraryCalls, AFailureOutlastsItsStreamAndAFree) {
  int* const spare = upload({1});
  fail_on(stream);

  EXPECT_OK(cudaStreamDestroy(stream));
  EXPECT_OK(cudaFree(spare));

  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorExternalDevice);
  EXPECT_OK(cudaDeviceSynchronize());
}

TEST_F(LibraryCalls, ACallbackIsToldOfAFailureAndAHostFunctionIsSkipped) {
  const auto keep = [](cudaStream_t, cudaError_t code, void* kept) {
    *static_cast<cudaError_t*>(kept) = code;
  };
  cudaError_t told = cudaSuccess;
  fail_on(stream);

  EXPECT_OK(cudaStreamAddCallback(stream, keep, &told, 0));
  EXPECT_OK(cudaLaunchHostFunc(stream, [](void*) { ADD_FAILURE() << "it ran"; }, nullptr));

  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorExternalDevice);
  EXPECT_EQ(told, cudaErrorExternalDevice);
}

TEST_F(LibraryCalls, AFailureInAGraphStopsItsDependantsAndLaterLaunches) {
  bool fails = true;
  cudaGraphExec_t executable = instantiate(capture(stream, [&] {
    launch_digit(stream, 1);
    submit(stream, [&] {
      return std::exchange(fails, false) ? failing_call("lost")
                                         : core::Call{[] { return nullptr; }};
    });
    launch_digit(stream, 2);
  }));

  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorExternalDevice);
  EXPECT_OK(cudaGraphLaunch(executable, stream));

  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(*number, 112);
}

TEST_F(LibraryCalls, OnlyABlockInTheHostsMemoryCanBeShared) {
  WEFT_ONLY_ON_CPU("no block of a GPU is in the host's memory");
  int* const values = upload({1, 2});
  EXPECT_OK(launch(add, one_thread(stream), values, 10));
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_EQ(core::AddressTable::instance().find(upload({1}))->share(), nullptr);
  EXPECT_OK(cudaSetDevice(0));

  const core::SharedPages* const pages = core::AddressTable::instance().find(values)->share();

  ASSERT_NE(pages, nullptr);
  EXPECT_EQ(pages->data(), reinterpret_cast<std::byte*>(values));
  EXPECT_EQ(download(values, 2), (std::vector{11, 2}));
}

}  // namespace
}  // namespace weft::test
