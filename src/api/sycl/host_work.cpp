// Host tasks, and the functions of native commands.

#include <algorithm>

#include "api/sycl/graph/executable.hpp"
#include "api/sycl/native.hpp"
#include "core/host_call.hpp"

namespace weft::sycl {
namespace {

/// A function of the program's, and the buffers that it may use.
class HostWork final : public Object {
 public:
  HostWork(const Group& group, abi::HostWork kind, Callback function)
      : device(group.target->device),
        errors(group.target->errors),
        accessors(group.work.accessors),
        takes_handle_(kind != abi::HostWork::task),
        function_(std::move(function)) {
    if (kind == abi::HostWork::native_command) return;
    for (const Ref<BufferAccessor>& accessor : accessors) accessor->show_to_host();
  }
  ~HostWork() override { drop_without_waiting(function_); }

  /// As a host task.
  void run(const Ref<LateErrors>& listener) const;
  void run_for_the_last_time() {
    run(errors);
    drop_without_waiting(function_);  // What it holds is gone before anyone sees it end.
  }
  /// As a native command.
  void enqueue_on(const std::shared_ptr<runtime::SharedQueue>& lane) const;

  Device& device;
  const Ref<LateErrors> errors;
  const std::vector<Ref<BufferAccessor>> accessors;

 private:
  bool takes_handle_;  ///< Only through one can it reach a device's memory.
  Callback function_;
};

/// What an interop_handle refers to, for one call.
class Site final : public Object {
 public:
  Site(const HostWork& work, Ref<LateErrors> errors, std::shared_ptr<runtime::SharedQueue> lane)
      : lane(std::move(lane)), work_(work), errors_(std::move(errors)) {}

  Answer ask(std::string_view name, Object* other) override {
    if (name == "native_queue") {
      if (!lane) lane = make_lane(work_.device, errors_);
      return stream_.of(lane);
    }
    if (name != "address_of") return work_.device.ask(name, other);
    const auto found = std::ranges::find(work_.accessors, other, &Ref<BufferAccessor>::get);
    require(found != work_.accessors.end(), errc::invalid,
            "the accessor is not this command group's");
    return (*found)->memory->publish_on(work_.device.core);
  }

  std::shared_ptr<runtime::SharedQueue> lane;  ///< A host task has none until it asks.

 private:
  const HostWork& work_;
  Ref<LateErrors> errors_;
  NativeHandle stream_;
};

core::Access access_of(const BufferAccessor& accessor) {
  return accessor.access == core::Access::read ? core::Access::read : core::Access::modify;
}

void HostWork::run(const Ref<LateErrors>& listener) const {
  for (const Ref<BufferAccessor>& accessor : accessors) {
    const bool is_on_device = accessor->kind == abi::Access::Kind::device && takes_handle_;
    bring(*accessor->memory, is_on_device ? device.core.place() : core::host,
          {0, accessor->view.size}, access_of(*accessor));
  }
  Site site(*this, listener, nullptr);
  if (Owned thrown = function_(static_cast<abi::Object*>(&site))) listener->add(std::move(thrown));
  if (const auto last = site.lane ? site.lane->core->last() : nullptr) last->wait();
}

void HostWork::enqueue_on(const std::shared_ptr<runtime::SharedQueue>& lane) const {
  Site site(*this, errors, lane);
  if (Owned thrown = function_(static_cast<abi::Object*>(&site))) errors->add(std::move(thrown));
}

void describe_task(Work& work, const Ref<HostWork>& task) {
  work.steps.emplace_back(core::host_call([task] { task->run_for_the_last_time(); }));
  work.repeatable = std::make_shared<runtime::Recorded>("", core::Call{}, [task] {
    LateErrors* const launcher = errors_of_launcher();
    return core::host_call(
        [task, errors = launcher != nullptr ? Ref(launcher) : task->errors] { task->run(errors); });
  });
}

void describe_native_command(Work& work, const Ref<HostWork>& command) {
  for (const Ref<BufferAccessor>& each : command->accessors) {
    work.steps.emplace_back(
        core::Migrate{{{each->memory, {0, each->view.size}}}, access_of(*each)});
  }
  work.native = [command](const auto& lane) { command->enqueue_on(lane); };
}

}  // namespace
extern "C" {

abi::Result weft_sycl_run_on_host(abi::Object* group, abi::HostWork work,
                                  abi::Callback function) noexcept {
  Callback owned(function);
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    const bool is_native = work == abi::HostWork::native_command;
    described.begin(is_native ? Work::Kind::native_command : Work::Kind::host_task);
    (is_native ? describe_native_command : describe_task)(
        described.work, make<HostWork>(described, work, std::move(owned)));
  });
}

}  // extern "C"
}  // namespace weft::sycl
