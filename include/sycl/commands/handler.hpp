// A command group, while it is being described.
#pragma once

#include <sycl/bundles/kernel_bundle.hpp>
#include <sycl/commands/interop_handle.hpp>
#include <sycl/commands/transfers.hpp>
#include <sycl/ext/oneapi/graph/enums.hpp>
#include <sycl/parallelism/parallelism.hpp>
#include <sycl/runtime/event.hpp>

#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND 1

// A kernel's index space. The fixed ranges are for numbers and braces, from which none is deduced.
#define __WEFT_INDEX_SPACES(FORM)             \
  FORM((), range<1>)                          \
  FORM((), range<2>)                          \
  FORM((), range<3>)                          \
  FORM((int Dimensions, ), range<Dimensions>) \
  FORM((int Dimensions, ), nd_range<Dimensions>)

namespace sycl {

class handler : public detail::Transfers {
 public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Holder>
  void require(const accessor<T, Dimensions, Mode, Target, Holder>& needed) {
    need(detail::object_of(needed));
  }
  void depends_on(detail::After events) {
    for (const event& each : events) need(detail::object_of(each));
  }
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
    need(detail::object_of(bundle));
  }

  template <class KernelName = detail::Unnamed, class Function>
  void single_task(const Function& function) {
    detail::single_task<KernelName>(object(), function);
  }

#define __WEFT_PARALLEL_FOR(parameters, Space)                                          \
  template <class KernelName = detail::Unnamed, __WEFT_SPREAD parameters class... Rest> \
  void parallel_for(Space space, Rest&&... rest) {                                      \
    launch<KernelName>(space, std::forward<Rest>(rest)...);                             \
  }
  __WEFT_INDEX_SPACES(__WEFT_PARALLEL_FOR)
#undef __WEFT_PARALLEL_FOR

  template <class KernelName = detail::Unnamed, class Function, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Function& function) {
    detail::parallel_for_work_group<KernelName>(object(), groups, function);
  }
  template <class KernelName = detail::Unnamed, class Function, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> size,
                               const Function& function) {
    detail::parallel_for_work_group<KernelName>(object(), groups, size, function);
  }

  void single_task(const kernel&) { refuse_kernel_object(); }
  template <class T>
  void set_arg(int, T&&) {
    refuse_kernel_object();
  }
  template <class... Arguments>
  void set_args(Arguments&&...) {
    refuse_kernel_object();
  }

  template <class Function>
  void host_task(Function&& function) {
    using Work = detail::abi::HostWork;
    run_on_host(std::is_invocable_v<Function&> ? Work::task : Work::task_with_handle,
                std::forward<Function>(function));
  }

  template <class Function>
  void ext_codeplay_enqueue_native_command(Function&& function) {
    run_on_host(detail::abi::HostWork::native_command, std::forward<Function>(function));
  }
  inline void ext_oneapi_graph(const detail::ExecutableGraph& graph);

  template <auto& Name>
  void set_specialization_constant(detail::ConstantValue<Name> value) {
    detail::set_constant<Name>(object(), value);
  }
  template <auto& Name>
  detail::ConstantValue<Name> get_specialization_constant() const {
    return detail::get_constant<Name>(object());
  }

  void ext_oneapi_barrier() { detail::check(detail::abi::weft_sycl_barrier(object(), true)); }
  void ext_oneapi_barrier(const std::vector<event>& events) {
    depends_on(events);
    detail::check(detail::abi::weft_sycl_barrier(object(), false));
  }

 private:
  friend detail::Inside;

  explicit handler(detail::abi::Object* target)
      : Transfers(detail::Handle::make(detail::abi::weft_sycl_open, target)) {}

  void need(detail::abi::Object* needed) {
    detail::check(detail::abi::weft_sycl_require(object(), needed));
  }

  template <class KernelName, class Space, class First, class... Rest>
  void launch(const Space& space, First&& first, Rest&&... rest) {
    if constexpr (std::is_same_v<std::decay_t<First>, kernel>) {
      refuse_kernel_object();
    } else if constexpr (std::is_same_v<std::decay_t<First>, id<Space::dimensions>>) {
      detail::parallel_for_with_offset<KernelName>(object(), space, first, rest...);
    } else {
      detail::parallel_for<KernelName>(object(), space, std::forward<First>(first),
                                       std::forward<Rest>(rest)...);
    }
  }

  template <class Function>
  void run_on_host(detail::abi::HostWork work, Function&& function) {
    using Stored = std::decay_t<Function>;
    auto call = [stored = Stored(std::forward<Function>(function))](void* site) mutable {
      if constexpr (std::is_invocable_v<Stored&>) {
        stored();
      } else {
        stored(detail::Inside::make<interop_handle>(static_cast<detail::abi::Object*>(site)));
      }
    };
    detail::check(
        detail::abi::weft_sycl_run_on_host(object(), work, detail::callback(std::move(call))));
  }

  [[noreturn]] static void refuse_kernel_object() {
    detail::raise(errc::feature_not_supported,
                  "a kernel object cannot be launched with arguments. Pass its function instead");
  }
};

namespace detail {

inline abi::Object* group_of(const handler* group) { return group ? object_of(*group) : nullptr; }

/// Runs a command group function for a queue or a graph, and gives the event or the node.
template <class Result, class Function>
Result submit(abi::Object* target, Function& describe,
              const abi::Properties* properties = nullptr) {
  handler group = Inside::make<handler>(target);
  describe(group);
  return Inside::make<Result>(Handle::make(abi::weft_sycl_submit, object_of(group), properties));
}

}  // namespace detail
}  // namespace sycl
