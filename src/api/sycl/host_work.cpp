// Host tasks.

#include <algorithm>

#include "api/sycl/group.hpp"
#include "core/host_call.hpp"

namespace weft::sycl {
namespace {

/// What an interop_handle refers to.
class HostWork final : public Object {
 public:
  HostWork(const Group& group, abi::HostWork kind, Callback function)
      : device_(group.target->device),
        errors_(group.target->errors),
        takes_handle_(kind != abi::HostWork::task),
        repeats_(group.target->repeats()),
        function_(std::move(function)),
        accessors_(group.work.accessors) {
    for (const Ref<BufferAccessor>& accessor : accessors_) accessor->show_to_host();
  }

  void run() {
    for (const Ref<BufferAccessor>& accessor : accessors_) {
      const core::Place place = accessor->kind == abi::Access::Kind::device && takes_handle_
                                    ? device_.core.place()
                                    : core::host;
      const bool writes = accessor->access != core::Access::read;
      bring(*accessor->memory, place, {0, accessor->view.size},
            writes ? core::Access::modify : core::Access::read);
    }
    if (Owned thrown = function_(static_cast<abi::Object*>(this))) errors_->add(std::move(thrown));
    if (!repeats_) function_ = Callback();  // What it holds is gone before anyone sees it end.
  }

  Answer ask(std::string_view name, Object* other) override {
    if (name != "address_of") return device_.ask(name, other);
    const auto found = std::ranges::find(accessors_, other, &Ref<BufferAccessor>::get);
    require(found != accessors_.end(), errc::invalid, "the accessor is not this command group's");
    return (*found)->memory->address_in(device_.core.place());
  }

 private:
  Device& device_;
  Ref<LateErrors> errors_;
  bool takes_handle_;  ///< Only through one can it reach a device's memory.
  bool repeats_;
  Callback function_;
  std::vector<Ref<BufferAccessor>> accessors_;
};

}  // namespace
extern "C" {

abi::Result weft_sycl_run_on_host(abi::Object* group, abi::HostWork work,
                                  abi::Callback function) noexcept {
  Callback owned(function);
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    described.begin(Work::Kind::host_task);
    auto task = make<HostWork>(described, work, std::move(owned));
    described.work.steps.emplace_back(core::host_call([task] { task->run(); }));
  });
}

}  // extern "C"
}  // namespace weft::sycl
