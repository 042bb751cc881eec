#pragma once

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "core/device.hpp"
#include "core/task.hpp"

namespace weft::test {

/// Stands in for a GPU: it has its own memory, and copies and fills on a thread of its own.
class RemoteDevice final : public core::Device {
 public:
  RemoteDevice()
      : Device({.name = "remote:0", .kind = core::DeviceKind::gpu, .has_own_memory = true}, {}) {}

  ~RemoteDevice() override {
    submit(nullptr, core::Urgency::now);
    thread_.join();
  }

  std::atomic<int> allocations = 0;
  std::atomic<std::size_t> migrated_bytes = 0;
  std::atomic<bool> is_full = false;
  std::atomic<bool> is_broken = false;

  [[nodiscard]] const core::DeviceDescription& description() const override { return description_; }

  core::Allocation allocate(std::size_t bytes) override {
    if (is_full) {
      fail(Cause::out_of_memory, "the device is full");
    }
    ++allocations;
    core::Allocation block = core::allocate_on_host(bytes);
    std::memset(block.get(), 0xee, bytes);
    return block;
  }

  void aim(image::Request& /*request*/) const override {}
  [[nodiscard]] bool can_load(const image::Image& /*executable*/) const override { return false; }
  void reset_heap(std::uint64_t /*bytes*/) override {}
  core::Program load(const image::Image& /*executable*/,
                     std::span<void* const> /*managed*/) override {
    return {};
  }
  [[nodiscard]] bool admit(const core::Command& /*command*/) const override { return false; }
  void flush() override {}
  void help(const core::Task& /*awaited*/) override {}

  void submit(std::shared_ptr<core::Task> task, core::Urgency /*urgency*/) override {
    const std::scoped_lock hold(mutex_);
    tasks_.push_back(std::move(task));
    arrival_.notify_one();
  }

 private:
  std::shared_ptr<core::Task> take() {
    std::unique_lock hold(mutex_);
    arrival_.wait(hold, [&] { return !tasks_.empty(); });
    std::shared_ptr<core::Task> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  void serve() {
    while (const std::shared_ptr<core::Task> task = take()) {
      task->begin();
      if (is_broken) {
        task->fail(std::make_exception_ptr(Error(Cause::system, "the device is lost")));
      } else {
        run(task->command());
        task->complete();
      }
    }
  }

  void run(const core::Command& command) {
    if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
      for (const auto& step : sequence->steps->list) {
        run(*step.command);
      }
      return;
    }
    if (const auto* copy = std::get_if<core::Copy>(&command)) {
      std::memcpy(copy->to.address_in(this), copy->from.address_in(this), copy->extent[0]);
      migrated_bytes += copy->from.buffer || copy->to.buffer ? 0 : copy->extent[0];
      return;
    }
    const auto& [to, extent, pattern] = std::get<core::Fill>(command);
    for (std::size_t index = 0; index < extent[0]; ++index) {
      to.address_in(this)[index] = pattern[index % pattern.size()];
    }
  }

  core::DeviceDescription description_;
  std::mutex mutex_;
  std::condition_variable arrival_;
  std::deque<std::shared_ptr<core::Task>> tasks_;
  std::thread thread_{[this] { serve(); }};
};

}  // namespace weft::test
