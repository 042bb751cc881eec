// Views of queues, events and memory in the other two languages, and native commands.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cuda_runtime_api.h>

#include <future>
#include <weft/interop.hpp>

#include "api/sycl/graph_support.hpp"

#define EXPECT_OK(call) EXPECT_EQ(static_cast<int>(call), 0)
#define EXPECT_REFUSAL(statement, words) EXPECT_TRUE(throws([&] { (void)(statement); }, words))

namespace weft::test {

void append_in_cuda(cudaStream_t stream, long* number, int digit);

namespace {

using interop::view_as;

/// Calls `use` with the backend of the default device, as a constant.
template <class Use>
auto on_backend(Use use) {
  using enum sycl::backend;
  return sycl::device().is_cpu() ? use(std::integral_constant<sycl::backend, ext_weft_cpu>())
                                 : use(std::integral_constant<sycl::backend, ext_oneapi_cuda>());
}

cudaStream_t stream_of(const sycl::interop_handle& handle) {
  return on_backend([&](auto backend) { return handle.get_native_queue<backend()>(); });
}

class Interop : public WithDigits {
 protected:
  Interop() {
    EXPECT_OK(
        clGetCommandQueueInfo(commands, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr));
    const char* source = "kernel void append(global long* n, int digit) { *n = *n * 10 + digit; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    EXPECT_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    kernel = clCreateKernel(program, "append", nullptr);
    clReleaseProgram(program);
  }

  ~Interop() override {
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clReleaseMemObject(buffer));
    EXPECT_OK(clReleaseCommandQueue(commands));
    EXPECT_OK(cudaStreamDestroy(stream));
  }

  cl_int append_in_opencl(cl_command_queue on, int digit, cl_event after = nullptr,
                          cl_event* event = nullptr) {
    const std::size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof digit, &digit);
    return clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, nullptr, after != nullptr ? 1 : 0,
                                  after != nullptr ? &after : nullptr, event);
  }

  void append_123(cudaStream_t in_cuda, cl_command_queue in_opencl, sycl::queue& in_sycl) {
    append_in_cuda(in_cuda, number, 1);
    EXPECT_OK(append_in_opencl(in_opencl, 2));
    append(in_sycl, 3);
  }

  /// Holds a queue up until `gate` is set.
  sycl::event block(sycl::queue& on) {
    return on.submit([&](sycl::handler& group) {
      group.host_task([opened = gate.get_future().share()] { opened.wait(); });
    });
  }

  cudaGraphExec_t end_capture() {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    EXPECT_OK(cudaStreamEndCapture(stream, &graph));
    EXPECT_OK(cudaGraphInstantiate(&executable, graph, 0));
    EXPECT_OK(cudaGraphDestroy(graph));
    return executable;
  }

  cudaStream_t stream = view_as<cudaStream_t>(queue);
  cl_command_queue commands = view_as<cl_command_queue>(queue);
  cl_mem buffer = view_as<cl_mem>(number, sizeof(long), commands);
  cl_context context = nullptr;
  cl_kernel kernel = nullptr;
  std::promise<void> gate;
};

TEST_F(Interop, TheViewsOfASyclQueueShareItsOrder) {
  block(queue);
  append_123(stream, commands, queue);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  gate.set_value();
  EXPECT_OK(clFinish(commands));
  EXPECT_EQ(*number, 123);
}

TEST_F(Interop, AStreamsViewsOutliveItAndKeepItsOrderWithTheLegacyStream) {
  cudaStream_t original = nullptr;
  EXPECT_OK(cudaStreamCreate(&original));
  auto in_sycl = view_as<sycl::queue>(original);
  auto* const in_opencl = view_as<cl_command_queue>(original, context);
  EXPECT_TRUE(in_sycl.is_in_order());

  block(in_sycl);
  append_123(original, in_opencl, in_sycl);
  EXPECT_OK(cudaStreamDestroy(original));
  append_in_cuda(cudaStreamLegacy, number, 4);
  append(in_sycl, 5);
  append_in_cuda(cudaStreamLegacy, number, 6);
  EXPECT_OK(append_in_opencl(in_opencl, 7));
  EXPECT_OK(clReleaseCommandQueue(in_opencl));
  gate.set_value();
  in_sycl.wait_and_throw();
  EXPECT_EQ(*number, 1234567);
}

TEST_F(Interop, AnOpenClQueueHasViewsToo) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(commands, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  cl_command_queue original = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  auto in_sycl = view_as<sycl::queue>(original);
  auto* const in_cuda = view_as<cudaStream_t>(original);

  block(in_sycl);
  append_123(in_cuda, original, in_sycl);
  EXPECT_OK(clReleaseCommandQueue(original));
  gate.set_value();
  EXPECT_OK(cudaStreamSynchronize(in_cuda));
  EXPECT_EQ(*number, 123);
  EXPECT_OK(cudaStreamDestroy(in_cuda));
}

TEST_F(Interop, AnEventOrdersTheCommandsOfEveryLanguage) {
  auto* const unordered_commands = view_as<cl_command_queue>(unordered, context);
  auto* const first = view_as<cl_event>(append(unordered, 1, {block(unordered)}), context);
  cl_event second = nullptr;
  EXPECT_OK(append_in_opencl(unordered_commands, 2, first, &second));
  auto* const for_cuda = view_as<cudaEvent_t>(second);
  EXPECT_OK(cudaStreamWaitEvent(stream, for_cuda, 0));
  append_in_cuda(stream, number, 3);
  EXPECT_OK(cudaEventRecord(for_cuda, stream));
  const sycl::event last = append(unordered, 4, {view_as<sycl::event>(for_cuda)});
  EXPECT_OK(clReleaseEvent(first) | clReleaseEvent(second) | cudaEventDestroy(for_cuda));

  gate.set_value();
  last.wait();
  EXPECT_EQ(*number, 1234);
  EXPECT_OK(clReleaseCommandQueue(unordered_commands));
}

TEST_F(Interop, AUserEventAndACompleteOneHaveViews) {
  cl_event user = clCreateUserEvent(context, nullptr);
  auto* const in_cuda = view_as<cudaEvent_t>(user);
  EXPECT_EQ(cudaEventQuery(in_cuda), cudaErrorNotReady);
  EXPECT_OK(clSetUserEventStatus(user, CL_COMPLETE));
  EXPECT_OK(cudaEventSynchronize(in_cuda));

  auto* const complete = view_as<cl_event>(sycl::event(), context);
  EXPECT_OK(clWaitForEvents(1, &complete));
  EXPECT_OK(clReleaseEvent(user) | clReleaseEvent(complete) | cudaEventDestroy(in_cuda));
}

TEST_F(Interop, ABuffersAddressIsDeviceMemoryForAsLongAsItLasts) {
  long value = 1;
  cl_mem own = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, nullptr);
  auto* const address = view_as<long*>(own, commands);
  append_in_cuda(stream, address, 2);
  queue.single_task(Append{address, 3});
  EXPECT_OK(
      clEnqueueReadBuffer(commands, own, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
  EXPECT_EQ(value, 123);
  EXPECT_TRUE(sycl::get_pointer_type(address, queue.get_context()) == sycl::usm::alloc::device);
  EXPECT_EQ(cudaFree(address), cudaErrorInvalidValue);

  EXPECT_OK(clReleaseMemObject(own));
  EXPECT_TRUE(sycl::get_pointer_type(address, queue.get_context()) == sycl::usm::alloc::unknown);
}

TEST_F(Interop, ABufferCannotLeaveTheDeviceWhoseMemoryItShows) {
  sycl::queue apart(queue.get_device().get_platform().get_devices().back());
  if (apart.get_device() == queue.get_device()) GTEST_SKIP() << "it takes two devices";
  auto* const its_commands = view_as<cl_command_queue>(apart);
  auto* const memory = sycl::malloc_device<long>(1, apart);
  EXPECT_REFUSAL(view_as<cl_mem>(memory, sizeof(long), commands), "is not memory of");

  auto* const view = view_as<cl_mem>(memory, sizeof(long), its_commands);
  apart.fill(memory, 42L, 1).wait();
  sycl::free(memory, apart);  // The view keeps it.
  cl_int code = CL_SUCCESS;
  clEnqueueMapBuffer(its_commands, view, CL_TRUE, CL_MAP_READ, 0, 8, 0, nullptr, nullptr, &code);
  EXPECT_EQ(code, CL_INVALID_OPERATION);
  EXPECT_OK(clEnqueueReadBuffer(its_commands, view, CL_TRUE, 0, 8, number, 0, nullptr, nullptr));
  EXPECT_EQ(*number, 42);
  EXPECT_OK(clReleaseMemObject(view) | clReleaseCommandQueue(its_commands));
}

TEST_F(Interop, AFaultReachesTheQueuesMakerAndAWaitOnItsView) {
  if (!queue.get_device().is_cpu()) GTEST_SKIP() << "a fault loses a GPU";
  append_in_cuda(stream, nullptr, 1);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
  EXPECT_TRUE(throws([&] { queue.wait(); }, "append_digit", sycl::errc::kernel));

  cl_device_id device = nullptr;
  clGetCommandQueueInfo(commands, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  cl_command_queue original = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  auto view = view_as<sycl::queue>(original);
  view.single_task(Append{nullptr, 1});
  EXPECT_TRUE(throws([&] { view.wait(); }, "", sycl::errc::kernel));
  EXPECT_OK(clReleaseCommandQueue(original));
}

TEST_F(Interop, BadHandlesAreExplained) {
  long stranger[8] = {};
  EXPECT_REFUSAL(view_as<cudaStream_t>(unordered), "in order");
  EXPECT_REFUSAL(view_as<sycl::queue>(cudaStream_t{}), "cudaStreamLegacy");
  EXPECT_REFUSAL(view_as<sycl::queue>(reinterpret_cast<cudaStream_t>(stranger)), "live stream");
  EXPECT_REFUSAL(view_as<sycl::queue>(reinterpret_cast<cl_command_queue>(stranger)),
                 "other OpenCL platforms");
  EXPECT_REFUSAL(view_as<cl_event>(sycl::event(), cl_context{}), "live context");
  EXPECT_REFUSAL(view_as<cl_mem>(number + 1, room * sizeof(long), commands), "past the end");
  EXPECT_REFUSAL(view_as<cl_mem>(number, 0, commands), "0 bytes");
  EXPECT_REFUSAL(view_as<long*>(reinterpret_cast<cl_mem>(stranger), commands), "live buffer");
}

TEST_F(Interop, ACaptureTakesTheCommandsOfEveryView) {
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append_123(stream, commands, queue);
  cl_event event = nullptr;
  EXPECT_OK(append_in_opencl(commands, 4, nullptr, &event));
  EXPECT_OK(append_in_opencl(commands, 5, event));
  const sycl::event last = queue.submit([&](sycl::handler& group) {
    group.depends_on(append(queue, 6));
    group.host_task(Append{number, 7});
  });
  cudaGraphExec_t executable = end_capture();
  EXPECT_EQ(take(), 0);

  EXPECT_EQ(clWaitForEvents(1, &event), CL_INVALID_EVENT);
  EXPECT_EQ(append_in_opencl(commands, 9, event), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_REFUSAL(view_as<cudaEvent_t>(last), "no single end");
  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_EQ(take(), 12345671234567);
  EXPECT_OK(clReleaseEvent(event) | cudaGraphExecDestroy(executable));
}

TEST_F(Interop, ACaptureRefusesWhatItCouldNotRepeat) {
  sycl::buffer<int> tracked(1);
  Graph graph(queue);
  const auto finalised = graph.finalize();
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_INVALID(queue.wait(), "cannot wait for");
  EXPECT_INVALID(graph.begin_recording(queue), "already");
  EXPECT_INVALID(queue.ext_oneapi_get_graph(), "CUDA's");
  EXPECT_INVALID(queue.ext_oneapi_graph(finalised), "CUDA is capturing");
  EXPECT_INVALID(queue.fill(sycl::accessor(tracked), 1), "Use USM");
  EXPECT_EQ(clFinish(commands), CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueReadBuffer(commands, buffer, CL_TRUE, 0, 8, number + 1, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_OK(cudaGraphExecDestroy(end_capture()));
}

TEST_F(Interop, ARecordingTakesTheCommandsOfEveryView) {
  Graph graph(queue);
  graph.begin_recording(queue);
  EXPECT_OK(cudaMemsetAsync(number, 0, sizeof(long), stream));
  append_123(stream, commands, queue);

  cudaStreamCaptureStatus status{};
  EXPECT_OK(cudaStreamIsCapturing(stream, &status));
  EXPECT_EQ(status, cudaStreamCaptureStatusActive);
  void* memory = nullptr;
  EXPECT_EQ(cudaMallocAsync(&memory, 8, stream), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
  graph.end_recording();

  EXPECT_EQ(graph.get_nodes().size(), 4);
  EXPECT_TRUE(graph.get_nodes()[2].get_type() == oneapi::node_type::kernel);
  *number = 9;
  unordered.ext_oneapi_graph(graph.finalize());
  EXPECT_EQ(take(), 123);
}

TEST_F(Interop, ANativeCommandIsOrderedByItsAccessors) {
  sycl::buffer<long> tracked(1);
  const auto native = [&](int digit) {
    return unordered.submit([&](sycl::handler& group) {
      const sycl::accessor access(tracked, group);
      group.ext_codeplay_enqueue_native_command([=, this](const sycl::interop_handle& handle) {
        long* const memory =
            on_backend([&](auto backend) { return handle.get_native_mem<backend()>(access); });
        append_in_cuda(stream_of(handle), memory, digit);
        EXPECT_OK(cudaMemcpyAsync(number, memory, 8, cudaMemcpyDefault, stream_of(handle)));
      });
    });
  };
  sycl::event last;
  {
    const sycl::host_accessor held(tracked);
    native(2);
    last = native(3);
    held[0] = 1;
  }
  last.wait();
  EXPECT_EQ(*number, 123);
  native(4);
  EXPECT_EQ(sycl::host_accessor{tracked}[0], 1234);
}

TEST_F(Interop, ANativeCommandInAGraphIsCalledOnce) {
  int calls = 0;
  Graph graph(queue);
  graph.add([&](sycl::handler& group) {
    group.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle& handle) {
      append_in_cuda(stream_of(handle), number, ++calls);
      append_in_cuda(stream_of(handle), number, 2);
    });
  });
  const auto executable = graph.finalize();
  queue.ext_oneapi_graph(executable);
  queue.ext_oneapi_graph(executable);
  EXPECT_EQ(take(), 1212);
  EXPECT_EQ(calls, 1);
}

TEST_F(Interop, AHostTaskMayWaitForItsStream) {
  queue.submit([&](sycl::handler& group) {
    group.host_task([&](const sycl::interop_handle& handle) {
      append_in_cuda(stream_of(handle), number, 1);
      EXPECT_OK(cudaStreamSynchronize(stream_of(handle)));
      Append{number, 2}();
      append_in_cuda(stream_of(handle), number, 3);
    });
  });
  append(queue, 4);
  EXPECT_EQ(take(), 1234);
}

TEST_F(Interop, NativeHandlesAreCudas) {
  on_backend([&](auto backend) {
    const sycl::context in = queue.get_context();
    cudaStream_t native = sycl::get_native<backend()>(queue);
    EXPECT_EQ(sycl::get_native<backend()>(queue), native);
    const int ordinal = sycl::get_native<backend()>(queue.get_device());
    EXPECT_TRUE(sycl::make_device<backend()>(ordinal) == queue.get_device());
    EXPECT_INVALID(sycl::make_device<backend()>(-1), "ordinal");
    EXPECT_INVALID(sycl::get_native<backend()>(unordered), "in order");

    block(queue);
    sycl::queue made = sycl::make_queue<backend()>(native, in);
    const sycl::event first = append(made, 1);
    append(unordered, 2, {sycl::make_event<backend()>(sycl::get_native<backend()>(first), in)});
  });
  gate.set_value();
  EXPECT_EQ(take(), 12);
}

}  // namespace
}  // namespace weft::test
