#pragma once

#include "api/sycl/queue.hpp"

/// Work that the program enqueues through Weft's CUDA runtime.
namespace weft::sycl {

/// An in-order queue of one command's own, so that waiting for it never waits for that command.
std::shared_ptr<runtime::SharedQueue> make_lane(Device& device, const Ref<LateErrors>& errors);

/// These two call the function of a native command, at once. What it enqueues follows the work's
/// steps, either on the device or in `steps`.
Ref<Event> run_native_command(Work work, Queue& queue);
void record_native_command(const Work& work, const Target& target,
                           std::vector<runtime::Recorded>& steps);

/// As CUDA numbers it.
int ordinal_of(const Device& device);

}  // namespace weft::sycl
