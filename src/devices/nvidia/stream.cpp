#include "devices/nvidia/stream.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "devices/nvidia/gpu_kernel.hpp"
#include "devices/nvidia/gpu_memory.hpp"
#include "devices/nvidia/transfers.hpp"

namespace weft::nvidia {
namespace {

/// Making a graph costs several launches of it, so steps become one only when they run again.
struct NativeGraph final : core::Steps::Prepared {
  std::mutex mutex;
  unsigned runs = 0;
  Owned<ExecutableHandle> executable;
};

/// A cooperative launch is tied to its stream's barrier, pageable memory is read too early, and the
/// driver's graphs have no node for a prefetch, nor for the launch of a routine's graph.
bool can_be_captured(const Gpu& gpu, const core::Command& command, core::Place place) {
  if (std::holds_alternative<core::Prefetch>(command) ||
      std::holds_alternative<core::Routine>(command)) {
    return false;
  }
  if (const auto* launch = std::get_if<core::Launch>(&command)) {
    return !launch->is_cooperative;
  }
  const auto* const copy = std::get_if<core::Copy>(&command);
  return copy == nullptr || paging_of(gpu, *copy, place) == Paging::none;
}

/// Null if another device has prepared the steps.
NativeGraph* graph_of(const core::Steps& steps, const core::Device& device) {
  static core::SpinLock lock;
  const std::scoped_lock hold(lock);
  if (const core::Device* nobody = nullptr;
      steps.preparer.compare_exchange_strong(nobody, &device)) {
    steps.prepared = std::make_unique<NativeGraph>();
  }
  return steps.preparer == &device ? static_cast<NativeGraph*>(steps.prepared.get()) : nullptr;
}

}  // namespace

Stream::Stream(Gpu& gpu, core::Device& device, core::Priority priority)
    : gpu_(gpu), device_(device), stream_(make_stream(gpu, priority)) {}

void Stream::put(const core::Command& command) {
  if (const auto* launch = std::get_if<core::Launch>(&command)) {
    put_launch(*launch);
  } else if (const auto* copy = std::get_if<core::Copy>(&command)) {
    put_copy(gpu_, *copy, device_.place(), handle());
  } else if (const auto* fill = std::get_if<core::Fill>(&command)) {
    put_fill(gpu_, *fill, device_.place(), handle());
  } else if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
    put_sequence(*sequence->steps);
  } else if (const auto* routine = std::get_if<core::Routine>(&command)) {
    routine->run(handle());
  } else if (const auto* prefetch = std::get_if<core::Prefetch>(&command)) {
    // Only a hint, which some GPUs refuse.
    gpu_.driver().cuMemPrefetchAsync(prefetch->memory.data(), prefetch->memory.size(),
                                     GpuMemory::number_of(prefetch->to), handle());
  }
}

void Stream::put_launch(const core::Launch& launch) {
  if (launch.is_cooperative) {
    if (!grid_barrier_) {
      grid_barrier_ = device_.allocate(sizeof(std::uint64_t));
    }
    gpu_.check(gpu_.driver().cuMemsetD32Async(grid_barrier_.get(), 0, 2, handle()),
               "start a cooperative launch");
  }
  static_cast<const GpuKernel&>(*launch.kernel)
      .launch(launch, device_, handle(), launch.is_cooperative ? grid_barrier_.get() : nullptr);
}

void Stream::put_sequence(const core::Steps& steps) {
  if (NativeGraph* const graph = steps.list.size() > 1 ? graph_of(steps, device_) : nullptr) {
    const std::scoped_lock hold(graph->mutex);
    if (!graph->executable && ++graph->runs == 2) {
      graph->executable = capture(steps);
    }
    if (graph->executable) {
      gpu_.check(gpu_.driver().cuGraphLaunch(graph->executable.get(), handle()), "launch a graph");
      return;
    }
  }
  for (const core::Steps::Step& step : steps.list) {
    put(*step.command);
  }
}

Owned<ExecutableHandle> Stream::capture(const core::Steps& steps) try {
  if (!std::ranges::all_of(steps.list, [&](const core::Steps::Step& step) {
        return can_be_captured(gpu_, *step.command, device_.place());
      })) {
    return nullptr;
  }
  Stream recorder(gpu_, device_);  // Other threads query this one.
  return recorder.record([&] {
    for (const core::Steps::Step& step : steps.list) {
      recorder.put(*step.command);
    }
  });
} catch (const Error& error) {
  log(LogLevel::warning, "a graph runs node by node: {}", error.what());
  return nullptr;
}

Owned<ExecutableHandle> Stream::record(const std::function<void()>& fill) {
  constexpr std::string_view action = "make a graph";
  const Driver& driver = gpu_.driver();
  gpu_.check(driver.cuStreamBeginCapture(handle(), relaxed_capture), action);
  const auto end_capture = [&] {
    GraphHandle graph = nullptr;
    driver.cuStreamEndCapture(handle(), &graph);
    return Owned<GraphHandle>(graph, {&gpu_, &Driver::cuGraphDestroy});
  };
  try {
    fill();
  } catch (...) {
    end_capture();
    throw;
  }
  ExecutableHandle executable = nullptr;
  gpu_.check(driver.cuGraphInstantiateWithFlags(&executable, end_capture().get(), 0), action);
  return {executable, {&gpu_, &Driver::cuGraphExecDestroy}};
}

bool may_block(Gpu& gpu, const core::Command& command, core::Place place) {
  if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
    return std::ranges::any_of(sequence->steps->list, [&](const core::Steps::Step& step) {
      return may_block(gpu, *step.command, place);
    });
  }
  const auto* const copy = std::get_if<core::Copy>(&command);
  if (copy == nullptr) {
    return false;
  }
  const Current current(gpu);
  return paging_of(gpu, *copy, place) == Paging::blocking;
}

}  // namespace weft::nvidia
