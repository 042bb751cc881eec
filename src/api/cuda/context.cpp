#include "api/cuda/context.hpp"

#include <pthread.h>

#include <algorithm>

#include "api/cuda/array.hpp"
#include "api/cuda/event.hpp"
#include "api/cuda/graph_memory.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/pool.hpp"
#include "api/cuda/prune.hpp"
#include "api/cuda/registry.hpp"
#include "api/cuda/stream.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/units.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/host_call.hpp"
#include "core/spreading_failure.hpp"
#include "runtime/runtime.hpp"

namespace weft::cuda {
namespace {

thread_local bool is_in_host_function = false;

/// A thread's default streams. They are kept under a key and not in a thread_local, because the
/// main thread's must outlast the static destructors.
struct ThreadStreams {
  struct Entry {
    std::shared_ptr<Stream> stream;
    std::uint64_t epoch = 0;
  };

  ~ThreadStreams() {
    for (const Entry& entry : by_ordinal) {
      if (entry.stream) {
        entry.stream->context().retire(*entry.stream);
      }
    }
  }

  static ThreadStreams& of_this_thread() {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void* own) { delete static_cast<ThreadStreams*>(own); });
      return made;
    }();
    auto* own = static_cast<ThreadStreams*>(pthread_getspecific(key));
    if (own == nullptr) {
      own = new ThreadStreams;
      pthread_setspecific(key, own);
    }
    return *own;
  }

  std::vector<Entry> by_ordinal{contexts().size()};
};

void refuse_in_host_function() {
  require(!is_in_host_function, cudaErrorNotPermitted,
          "a host function must not call the CUDA API");
}

bool is_past(const std::shared_ptr<core::Task>& task) { return task->is_past(); }

}  // namespace

// Each block of device memory has its pages to itself, so that it can be shared in place.
Context::Context(int ordinal, core::Device& device)
    : ordinal_(ordinal),
      device_(device),
      peers_(runtime::Runtime::instance().devices().size()),
      heap_(core::HostHeap::Users::devices, core::page_bytes()) {
  open_legacy_stream();
}

void Context::open_legacy_stream() { legacy_stream_ = make_stream({.is_legacy = true}); }

void Context::check() const {
  refuse_in_host_function();
  if (fault() != cudaSuccess) [[unlikely]] {
    const std::scoped_lock hold(mutex_);
    if (failure_) {
      reported_fault_ = failure_->code();
      refuse(failure_->code(), "device {} is unusable{}: {}", ordinal_,
             gpu() != nullptr ? "" : " until cudaDeviceReset", failure_->what());
    }
  }
}

void Context::record_fault(const std::exception_ptr& reason) {
  const std::scoped_lock hold(mutex_);
  if (!failure_) {
    failure_ = as_refusal(reason);
    tell_user(failure_->what());
    halted_ = true;
    fault_.store(failure_->code(), std::memory_order_release);
  }
}

void Context::record_stop(core::Queue& queue, const StreamOptions& options,
                          core::SpreadingFailure& failure) {
  if (failure.take_news()) {
    tell_user(failure.message());
  }
  const std::scoped_lock hold(mutex_);
  std::erase_if(stopped_, [](const auto& entry) { return !entry.first->is_stopped(); });
  stopped_.emplace(queue.shared_from_this(), (options.flags & cudaStreamNonBlocking) != 0
                                                 ? Awaited::all_streams
                                                 : Awaited::legacy_and_blocking_streams);
  has_stops_ = true;
}

void Context::report_stops(Awaited awaited) {
  if (!has_stops_) {
    return;
  }
  std::exception_ptr first;
  const std::scoped_lock hold(mutex_);
  std::erase_if(stopped_, [&](const auto& entry) {
    const auto& [queue, narrowest] = entry;
    try {
      if (narrowest <= awaited) {
        queue->report_failure();
      }
    } catch (const Error&) {
      first = first ? first : std::current_exception();
    }
    return !queue->is_stopped();
  });
  has_stops_ = !stopped_.empty();
  if (first) {
    std::rethrow_exception(first);
  }
}

std::shared_ptr<Stream> Context::make_stream(const StreamOptions& options) {
  auto stream = std::make_shared<Stream>(*this, options);
  const std::scoped_lock hold(mutex_);
  streams_.emplace(stream.get(), stream);
  return stream;
}

void Context::retire(Stream& stream) {
  const std::scoped_lock hold(mutex_);
  prune_if_full(orphans_, is_past);
  if (std::shared_ptr<core::Task> last = stream.last()) {
    orphans_.push_back(std::move(last));
  }
  streams_.erase(&stream);
}

Stream& Context::thread_stream() {
  ThreadStreams::Entry& entry = ThreadStreams::of_this_thread().by_ordinal[ordinal_];
  if (!entry.stream || entry.epoch != epoch()) {
    entry = {make_stream({}), epoch()};
  }
  return *entry.stream;
}

Tasks Context::pending_work() {
  const std::scoped_lock hold(mutex_);
  std::erase_if(orphans_, is_past);
  Tasks tasks = orphans_;
  for (const auto& [key, stream] : streams_) {
    if (std::shared_ptr<core::Task> last = stream->last()) {
      tasks.push_back(std::move(last));
    }
  }
  return tasks;
}

void Context::await_work() {
  refuse_in_host_function();
  runtime::wait_for(pending_work());
}

void Context::synchronize() {
  runtime::wait_for(pending_work());
  check();
}

bool Context::drain_until(core::Clock::time_point deadline) {
  return runtime::wait_until(pending_work(), deadline);
}

bool Context::charge(std::size_t bytes) {
  std::uint64_t used = used_bytes_;
  do {
    if (gpu() == nullptr && bytes > total_bytes() - used) {
      return false;
    }
  } while (!used_bytes_.compare_exchange_weak(used, used + bytes));
  return true;
}

core::Allocation Context::allocate_on_gpu(std::size_t bytes) {
  try {
    return device_.allocate(bytes);
  } catch (const Error&) {
    trim_pools(*this);
    return device_.allocate(bytes);
  }
}

core::Allocation Context::allocate(std::size_t bytes) {
  if (gpu() != nullptr) {
    return allocate_on_gpu(bytes);
  }
  if (!charge(bytes)) {
    trim_pools(*this);
    trim_graph_memory(*this);
    require(charge(bytes), cudaErrorMemoryAllocation,
            "{} were asked for, and device {} has {} free of {}", to_string(Size{bytes}), ordinal_,
            to_string(Size{free_bytes()}), to_string(Size{total_bytes()}));
  }
  try {
    auto block = check::is_on() ? check::allocate(check::Storage::device, bytes, "cudaMalloc")
                                : heap_.allocate(bytes);
    block.get_deleter() = [this, bytes, free = std::move(block.get_deleter())](std::byte* start) {
      free(start);
      refund(bytes);
    };
    return block;
  } catch (...) {
    refund(bytes);
    throw;
  }
}

std::uint64_t Context::free_bytes() const {
  return gpu() != nullptr ? gpu()->free_bytes() : total_bytes() - used_bytes_;
}

bool Context::set_access(int peer, bool allowed) {
  if (gpu() != nullptr && peers_[peer] != allowed) {
    gpu()->set_reach(context_of(peer).device(), allowed);
  }
  return peers_[peer].exchange(allowed) != allowed;
}

void Context::on_reset(std::function<void()> forget) {
  const std::scoped_lock hold(mutex_);
  reset_callbacks_.push_back(std::move(forget));
}

void Context::reset() {
  refuse_in_host_function();
  for (const std::unique_ptr<Context>& context : contexts()) {
    // A peer may be using this device's memory.
    if (context.get() == this || context->set_access(ordinal_, false)) {
      runtime::wait_for(context->pending_work());
    }
    set_access(context->ordinal(), false);
  }
  std::unique_lock hold(mutex_);
  const auto callbacks = reset_callbacks_;
  const auto streams = std::exchange(streams_, {});
  orphans_.clear();
  stopped_.clear();
  preferences_ = {};
  fault_ = cudaSuccess;
  reported_fault_ = cudaSuccess;
  halted_ = false;
  failure_.reset();
  ++epoch_;
  hold.unlock();

  open_legacy_stream();
  for (const std::function<void()>& forget : callbacks) {
    forget();
  }
  withdraw_if<Stream>([this](const Stream& stream) { return &stream.context() == this; });
  withdraw_if<Event>([this](const Event& event) { return &event.context() == this; });
  forget_textures(*this);
  forget_arrays(*this);
  unload_programs(*this);
  if (gpu() == nullptr) {  // A GPU's context outlives the reset, and its heap with it.
    device_.reset_heap(Preferences().limits[cudaLimitMallocHeapSize]);
  }
  core::AddressTable::instance().remove_if([this](const core::Block& block) {
    return block.device == &device_ && !block.outlasts_resets();
  });
}

core::Call host_function(std::function<void()> function) {
  return core::host_call([function = std::move(function)] {
    is_in_host_function = true;
    const auto leave = [](bool* flag) { *flag = false; };
    const std::unique_ptr<bool, decltype(leave)> inside(&is_in_host_function);
    function();
  });
}

}  // namespace weft::cuda
