#include "devices/nvidia/simulated_driver.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <thread>

#include "image/gpu_abi.hpp"

namespace weft::nvidia {

/// Returns false if it cannot run yet.
using Step = std::function<bool()>;

struct DriverGraph {
  std::vector<Step> steps;
};
struct DriverExecutable : DriverGraph {};
struct DriverStream {
  std::deque<Step> steps;
  std::optional<DriverGraph> capture;
};
struct DriverEvent {
  std::shared_ptr<std::optional<float>> milliseconds;
};
struct DriverContext {};
struct DriverModule {};
struct DriverFunction {};

}  // namespace weft::nvidia

namespace weft::test {
namespace {

using namespace nvidia;

struct State : Simulation {
  DriverContext context;
  DriverModule module;
  DriverFunction function;
  std::list<DriverStream> all_streams;
  std::list<DriverEvent> events;
  std::list<DriverGraph> graphs;
  std::list<DriverExecutable> executables;
  std::map<const void*, std::vector<std::byte>> blocks;
  Result fault = Result::success;
  float milliseconds = 0;  ///< Each kernel takes one.
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
};

std::unique_ptr<State> state;
thread_local ContextHandle current = nullptr;

template <class Act>
Result in_context(Act act) {
  const std::scoped_lock hold(state->mutex);
  EXPECT_EQ(current, &state->context);
  if (state->fault == Result::success) {
    act();
  }
  return state->fault;
}

Result put(StreamHandle stream, const Step& step) {
  return in_context([&] {
    stream->capture ? stream->capture->steps.push_back(step) : stream->steps.push_back(step);
  });
}

void advance() {
  for (DriverStream& stream : state->all_streams) {
    while (state->fault == Result::success && state->random() % 3 != 0 && !stream.steps.empty() &&
           stream.steps.front()()) {
      stream.steps.pop_front();
    }
  }
}

template <class Condition>
Result ask(Condition holds) {
  const std::scoped_lock hold(state->mutex);
  const Result result = in_context(advance);
  return result != Result::success || holds() ? result : Result::not_ready;
}

bool is_on_gpu(const void* address) {
  const auto next = state->blocks.upper_bound(address);
  if (next == state->blocks.begin()) {
    return false;
  }
  const std::vector<std::byte>& block = std::prev(next)->second;
  return std::less<const void*>()(address, block.data() + block.size());
}

template <class Word>
Result set_rows(void* start, std::size_t pitch, Word value, std::size_t count, std::size_t rows,
                StreamHandle stream) {
  EXPECT_EQ((reinterpret_cast<std::uintptr_t>(start) | pitch) % sizeof value, 0);
  return put(stream, [=] {
    for (std::size_t row = 0; row < rows; ++row) {
      std::fill_n(static_cast<Word*>(start) + (row * pitch / sizeof value), count, value);
    }
    return true;
  });
}

template <class Word>
Result set_row(void* start, Word value, std::size_t count, StreamHandle stream) {
  return set_rows(start, 0, value, count, 1, stream);
}

template <class... Parameters>
Result succeed(Parameters... /*ignored*/) {
  return Result::success;
}

int attribute_of(DeviceAttribute attribute) {
  using enum DeviceAttribute;
  const std::map<DeviceAttribute, int> values{{major, state->capability / 10},
                                              {minor, state->capability % 10},
                                              {block_threads, 1024},
                                              {block_shared_bytes, 48 << 10},
                                              {multiprocessor_shared_bytes, 100 << 10}};
  return values.contains(attribute) ? values.at(attribute) : 0;
}

void add_device_calls(Driver& driver) {
  driver.cuGetErrorString = succeed;
  driver.cuDeviceGet = succeed;
  driver.cuDeviceGetName = succeed;
  driver.cuDeviceGetUuid = succeed;
  driver.cuDeviceTotalMem = succeed;
  driver.cuDeviceGetCount = [](int* count) { return succeed(*count = 1); };
  driver.cuDeviceGetAttribute = [](int* value, DeviceAttribute attribute, int) {
    return succeed(*value = attribute_of(attribute));
  };
  driver.cuDevicePrimaryCtxRetain = [](ContextHandle* made, int) {
    return succeed(*made = &state->context);
  };
  driver.cuCtxGetCurrent = [](ContextHandle* found) { return succeed(*found = current); };
  driver.cuCtxSetCurrent = [](ContextHandle context) { return succeed(current = context); };
}

void add_memory_calls(Driver& driver) {
  driver.cuMemGetInfo = [](std::size_t* free, std::size_t*) {
    return in_context([&] { *free = state->free_bytes; });
  };
  driver.cuMemAlloc = [](std::byte** start, std::size_t bytes) {
    return bytes > state->free_bytes ? Result::out_of_memory : in_context([&] {
      std::vector<std::byte> block(bytes);
      *start = block.data();
      state->blocks[*start] = std::move(block);
    });
  };
  driver.cuMemFree = [](void* start) {
    return in_context([&] { state->frees += state->blocks.erase(start); });
  };
  driver.cuPointerGetAttribute = [](void* type, PointerAttribute, const void* address) {
    const std::scoped_lock hold(state->mutex);
    *static_cast<MemoryType*>(type) = MemoryType::device;
    return is_on_gpu(address) ? Result::success : Result::invalid_value;
  };
  driver.cuMemcpyAsync = [](void* to, const void* from, std::size_t bytes, StreamHandle stream) {
    return put(stream, [=] { return std::memcpy(to, from, bytes) != nullptr; });
  };
  driver.cuMemcpy3DAsync = [](const BoxCopy* copy, StreamHandle stream) {
    return put(stream, [box = *copy] {
      for (std::size_t row = 0; row < box.extent[1] * box.extent[2]; ++row) {
        const auto start_in = [&](const BoxCopy::End& end) {
          const void* const start = end.type == MemoryType::host ? end.host : end.device;
          return static_cast<std::byte*>(const_cast<void*>(start)) +
                 (((row / box.extent[1] * end.rows) + (row % box.extent[1])) * end.pitch);
        };
        std::memcpy(start_in(box.to), start_in(box.from), box.extent[0]);
      }
      return true;
    });
  };
  driver.cuMemsetD8Async = set_row;
  driver.cuMemsetD16Async = set_row;
  driver.cuMemsetD32Async = set_row;
  driver.cuMemsetD2D8Async = set_rows;
  driver.cuMemsetD2D16Async = set_rows;
  driver.cuMemsetD2D32Async = set_rows;
}

void add_kernel_calls(Driver& driver) {
  driver.cuModuleLoadDataEx = [](ModuleHandle* made, const void*, unsigned, JitOption*, void**) {
    return in_context([&] { *made = &state->module; });
  };
  driver.cuModuleUnload = succeed;
  driver.cuModuleGetFunction = [](FunctionHandle* found, ModuleHandle, const char*) {
    return in_context([&] { *found = &state->function; });
  };
  driver.cuModuleGetGlobal = [](std::byte**, std::size_t*, ModuleHandle, const char*) {
    return Result::not_found;
  };
  driver.cuFuncGetAttribute = [](int* value, FunctionAttribute attribute, FunctionHandle) {
    constexpr std::array values{512, 4096, 0, 0, 128, 0, 0, 0, 44 << 10};
    return in_context([&] { *value = values.at(static_cast<std::size_t>(attribute)); });
  };
  driver.cuFuncSetAttribute = succeed;
  driver.cuLaunchKernel = [](FunctionHandle, unsigned x, unsigned y, unsigned z, unsigned, unsigned,
                             unsigned, unsigned shared_bytes, StreamHandle stream, void** arguments,
                             void**) {
    const Simulation::Run run{*static_cast<std::uint64_t*>(arguments[0]),
                              {x, y, z},
                              static_cast<image::GpuLaunch*>(arguments[1])->first_item,
                              shared_bytes};
    in_context([&] { state->launches += stream->capture ? 0 : 1; });
    return put(stream, [run] {
      if (state->allowance == 0) {
        return false;
      }
      --state->allowance;
      ++state->milliseconds;
      state->runs.push_back(run);
      state->fault = state->judge ? state->judge(run) : Result::success;
      return true;
    });
  };
}

void add_stream_calls(Driver& driver) {
  driver.cuStreamCreateWithPriority = [](StreamHandle* made, unsigned, int) {
    return in_context([&] {
      *made = &state->all_streams.emplace_back();
      ++state->streams;
    });
  };
  driver.cuStreamDestroy = succeed;
  driver.cuStreamQuery = [](StreamHandle stream) {
    return ask([&] { return stream->steps.empty(); });
  };
  driver.cuStreamSynchronize = [](StreamHandle stream) {
    Result result{};
    while ((result = state->driver.cuStreamQuery(stream)) == Result::not_ready) {
      std::this_thread::yield();
    }
    return result;
  };
  driver.cuEventCreate = [](EventHandle* made, unsigned) {
    return in_context([&] { *made = &state->events.emplace_back(); });
  };
  driver.cuEventDestroy = succeed;
  driver.cuEventRecord = [](EventHandle event, StreamHandle stream) {
    const std::scoped_lock hold(state->mutex);
    ++state->records;
    event->milliseconds = std::make_shared<std::optional<float>>();
    return put(stream, [time = event->milliseconds] {
      *time = state->milliseconds;
      return true;
    });
  };
  driver.cuEventQuery = [](EventHandle event) {
    return ask([&] { return event->milliseconds->has_value(); });
  };
  driver.cuStreamWaitEvent = [](StreamHandle stream, EventHandle event, unsigned) {
    return put(stream, [time = event->milliseconds] { return time->has_value(); });
  };
  driver.cuEventElapsedTime = [](float* milliseconds, EventHandle from, EventHandle to) {
    return in_context(
        [&] { *milliseconds = to->milliseconds->value() - from->milliseconds->value(); });
  };
}

void add_graph_calls(Driver& driver) {
  driver.cuStreamBeginCapture = [](StreamHandle stream, int) {
    return in_context([&] { stream->capture = DriverGraph(); });
  };
  driver.cuStreamEndCapture = [](StreamHandle stream, GraphHandle* made) {
    return in_context([&] {
      *made = &state->graphs.emplace_back(std::exchange(stream->capture, std::nullopt).value());
    });
  };
  driver.cuGraphInstantiateWithFlags = [](ExecutableHandle* made, GraphHandle graph,
                                          unsigned long long) {
    return in_context([&] { *made = &state->executables.emplace_back(*graph); });
  };
  driver.cuGraphDestroy = succeed;
  driver.cuGraphExecDestroy = succeed;
  driver.cuGraphLaunch = [](ExecutableHandle graph, StreamHandle stream) {
    return in_context([&] {
      ++state->graph_launches;
      stream->steps.insert(stream->steps.end(), graph->steps.begin(), graph->steps.end());
    });
  };
}

}  // namespace

Simulation& Simulation::start() {
  state = std::make_unique<State>();
  current = nullptr;
  add_device_calls(state->driver);
  add_memory_calls(state->driver);
  add_kernel_calls(state->driver);
  add_stream_calls(state->driver);
  add_graph_calls(state->driver);
  return *state;
}

}  // namespace weft::test
