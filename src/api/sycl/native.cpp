#include "api/sycl/native.hpp"

#include <algorithm>

namespace weft::sycl {
namespace {

/// Lists the commands of a queue that is in order.
class Listing final : public runtime::Recorder {
 public:
  core::NodeName record(runtime::Recorded step, std::span<const core::NodeName> after,
                        core::Ordering /*ordering*/) override {
    require_own(after);
    steps.push_back(std::move(step));
    return {graph_id(), static_cast<core::Graph::Number>(steps.size())};
  }

  [[nodiscard]] std::uint64_t graph_id() const override { return id_; }

  std::vector<runtime::Recorded> steps;

 private:
  std::uint64_t id_ = core::Graph().id();
};

}  // namespace

std::shared_ptr<runtime::SharedQueue> make_lane(Device& device, const Ref<LateErrors>& errors) {
  return std::make_shared<runtime::SharedQueue>(
      device.core,
      core::Queue::Options{.on_failure = [errors](const auto& fault) { errors->add(fault); }});
}

Ref<Event> run_native_command(Work work, Queue& queue) {
  const auto call = std::move(work.native);
  const auto lane = make_lane(queue.device, queue.errors);
  lane->core->set_priority(queue.core->priority());
  const auto end = std::make_shared<core::Task>(queue.device.core, core::Marker{});
  work.end = end;
  Ref<Event> event = queue.enqueue(std::move(work));
  {
    const auto release = [](const auto* task) { core::Task::release(*task, core::Urgency::soon); };
    const std::unique_ptr<decltype(end), decltype(release)> held_back(&end);
    lane->enqueue(core::Marker{}, std::array{event->end.get()});
    call(lane);
    core::Task::follow(end, *event->end, core::Task::Link::result);
    core::Task::follow(end, *lane->enqueue(core::Marker{}), core::Task::Link::result);
  }
  const auto last = queue.shared->enqueue(core::Marker{}, std::array<core::Event*, 1>{end.get()});
  event->end = last;
  if (event->last) event->last = last;
  return event;
}

void record_native_command(const Work& work, const Target& target,
                           std::vector<runtime::Recorded>& steps) {
  const auto listing = std::make_shared<Listing>();
  const auto lane = make_lane(target.device, target.errors);
  lane->begin_recording(listing);
  work.native(lane);
  lane->end_recording();
  std::ranges::move(listing->steps, std::back_inserter(steps));
}

int ordinal_of(const Device& device) {
  const std::vector<Device*>& devices = default_device().platform.devices;
  const auto found = std::ranges::find(devices, &device);
  require(found != devices.end(), errc::invalid,
          "CUDA has only the devices of the default kind, and {} is not one. Choose it with "
          "WEFT_DEVICE",
          device.core.name());
  return static_cast<int>(found - devices.begin());
}

}  // namespace weft::sycl
