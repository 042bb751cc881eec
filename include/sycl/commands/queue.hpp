#pragma once

#include <sycl/commands/handler.hpp>

#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1

namespace sycl {

class queue : public detail::Described<queue>, public detail::WithProperties<queue> {
  using After = detail::After;
  using ImageDescriptor = detail::ImageDescriptor;
  using ImageMemory = detail::ImageMemory;
  using Properties = const property_list&;
  template <class T>
  using IfNoEvents = std::enable_if_t<!std::is_convertible_v<T, After>>;
  template <class T>
  static constexpr bool is_accessor = detail::owner_kind<T> == detail::Owner::accessor;

 public:
  explicit queue(Properties properties = {}) : queue(device(), properties) {}
  explicit queue(const async_handler& on_errors, Properties properties = {})
      : queue(device(), on_errors, properties) {}
  explicit queue(const device& on, Properties properties = {})
      : queue(on, async_handler(), properties) {}
  explicit queue(const device& on, const async_handler& on_errors, Properties properties = {})
      : queue(make(nullptr, on, on_errors, properties)) {}
  explicit queue(const context& in, const device& on, Properties properties = {})
      : queue(in, on, async_handler(), properties) {}
  explicit queue(const context& in, const device& on, const async_handler& on_errors,
                 Properties properties = {})
      : queue(make(detail::object_of(in), on, on_errors, properties)) {}

  template <class Selector, class = detail::IfSelector<Selector>>
  explicit queue(const Selector& selector, Properties properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, class = detail::IfSelector<Selector>>
  explicit queue(const Selector& selector, const async_handler& on_errors,
                 Properties properties = {})
      : queue(device(selector), on_errors, properties) {}
  template <class Selector, class = detail::IfSelector<Selector>>
  explicit queue(const context& in, const Selector& selector, Properties properties = {})
      : queue(in, device(selector), properties) {}
  template <class Selector, class = detail::IfSelector<Selector>>
  explicit queue(const context& in, const Selector& selector, const async_handler& on_errors,
                 Properties properties = {})
      : queue(in, device(selector), on_errors, properties) {}

  context get_context() const { return get_info<info::queue::context>(); }
  device get_device() const { return get_info<info::queue::device>(); }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  bool khr_empty() const { return ask<bool>("is_empty"); }
  bool ext_oneapi_empty() const { return khr_empty(); }
  void khr_flush() const { detail::check(detail::abi::weft_sycl_flush(object())); }

  template <class Function>
  event submit(Function describe) {
    return detail::submit<event>(object(), describe);
  }
  /// A command that fails is never tried again on the other queue.
  template <class Function>
  event submit(Function describe, const queue&) {
    return submit(describe);
  }

  void wait() { detail::check(detail::abi::weft_sycl_wait(object())); }
  void throw_asynchronous() { detail::deliver_errors(object()); }
  void wait_and_throw() {
    detail::check(detail::abi::weft_sycl_wait_quietly(object()));
    throw_asynchronous();
  }

  template <class KernelName = detail::Unnamed, class Function>
  event single_task(const Function& function) {
    return single_task<KernelName>(After(), function);
  }
  template <class KernelName = detail::Unnamed, class Function>
  event single_task(After events, const Function& function) {
    return after(events, [&](handler& group) { group.single_task<KernelName>(function); });
  }

#define __WEFT_PARALLEL_FOR(parameters, Space)                                                     \
  template <class KernelName = detail::Unnamed, __WEFT_SPREAD parameters class... Rest>            \
  event parallel_for(Space space, After events, Rest&&... rest) {                                  \
    return after(events, [&](handler& group) { group.parallel_for<KernelName>(space, rest...); }); \
  }                                                                                                \
  template <class KernelName = detail::Unnamed, __WEFT_SPREAD parameters class First,              \
            class... Rest, class = IfNoEvents<First>>                                              \
  event parallel_for(Space space, First&& first, Rest&&... rest) {                                 \
    return parallel_for<KernelName>(space, After(), first, rest...);                               \
  }
  __WEFT_INDEX_SPACES(__WEFT_PARALLEL_FOR)
#undef __WEFT_PARALLEL_FOR

  event memcpy(void* to, const void* from, size_t bytes, After events = {}) {
    return after(events, [&](handler& group) { group.memcpy(to, from, bytes); });
  }
  template <class T>
  event copy(const T* from, T* to, size_t count, After events = {}) {
    return memcpy(to, from, count * sizeof(T), events);
  }
  event memset(void* to, int value, size_t bytes, After events = {}) {
    return after(events, [&](handler& group) { group.memset(to, value, bytes); });
  }
  template <class T>
  event fill(void* to, const T& pattern, size_t count, After events = {}) {
    return after(events, [&](handler& group) { group.fill(to, pattern, count); });
  }
  event prefetch(const void* start, size_t bytes, After events = {}) {
    return after(events, [&](handler& group) { group.prefetch(start, bytes); });
  }
  event mem_advise(const void* start, size_t bytes, int advice, After events = {}) {
    return after(events, [&](handler& group) { group.mem_advise(start, bytes, advice); });
  }

  template <class From, class To, class = std::enable_if_t<is_accessor<From> || is_accessor<To>>>
  event copy(From from, To to) {
    return submit([&](handler& group) {
      if constexpr (is_accessor<From>) group.require(from);
      if constexpr (is_accessor<To>) group.require(to);
      group.copy(from, to);
    });
  }
  template <class Accessor, class = std::enable_if_t<is_accessor<Accessor>>>
  event update_host(const Accessor& of) {
    return submit([&](handler& group) {
      group.require(of);
      group.update_host(of);
    });
  }
  template <class Accessor, class = std::enable_if_t<is_accessor<Accessor>>>
  event fill(const Accessor& to, const typename Accessor::value_type& pattern) {
    return submit([&](handler& group) {
      group.require(to);
      group.fill(to, pattern);
    });
  }

  event ext_oneapi_memcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, After events = {}) {
    return after(events, [&](handler& group) {
      group.ext_oneapi_memcpy2d(to, to_pitch, from, from_pitch, width, height);
    });
  }
  template <class T>
  event ext_oneapi_copy2d(const T* from, size_t from_pitch, T* to, size_t to_pitch, size_t width,
                          size_t height, After events = {}) {
    return after(events, [&](handler& group) {
      group.ext_oneapi_copy2d(from, from_pitch, to, to_pitch, width, height);
    });
  }
  event ext_oneapi_memset2d(void* to, size_t pitch, int value, size_t width, size_t height,
                            After events = {}) {
    return ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height, events);
  }
  template <class T>
  event ext_oneapi_fill2d(void* to, size_t pitch, const T& pattern, size_t width, size_t height,
                          After events = {}) {
    return after(events, [&](handler& group) {
      group.ext_oneapi_fill2d(to, pitch, pattern, width, height);
    });
  }

#define __WEFT_COPY(parameters, ...)                                                    \
  __WEFT_ON_DEMAND event ext_oneapi_copy(__WEFT_SPREAD parameters, After events = {}) { \
    using namespace detail;                                                             \
    return copy_texels(__VA_ARGS__, events);                                            \
  }
  __WEFT_IMAGE_COPIES(__WEFT_COPY)
#undef __WEFT_COPY

  event ext_oneapi_submit_barrier() {
    return submit([](handler& group) { group.ext_oneapi_barrier(); });
  }
  event ext_oneapi_submit_barrier(const std::vector<event>& events) {
    return submit([&](handler& group) { group.ext_oneapi_barrier(events); });
  }

  event ext_oneapi_graph(const detail::ExecutableGraph& graph, After events = {}) {
    return after(events, [&](handler& group) { group.ext_oneapi_graph(graph); });
  }
  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const {
    using State = ext::oneapi::experimental::queue_state;
    return ask<bool>("is_recorded") ? State::recording : State::executing;
  }
  inline ext::oneapi::experimental::command_graph<> ext_oneapi_get_graph() const;

  /// For <weft/...>, which does not include these headers.
  using weft_events = After;
  void* weft_queue() const { return object(); }
  static queue weft_adopt(void* handle) {
    return queue(detail::Handle::adopt(static_cast<detail::abi::Object*>(handle)));
  }

 private:
  friend detail::Inside;

  explicit queue(detail::Handle handle) : Described(std::move(handle)) {}

  static detail::Handle make(detail::abi::Object* in, const device& on,
                             const async_handler& on_errors, Properties properties) {
    return detail::Handle::make(detail::abi::weft_sycl_make_queue, in, detail::object_of(on),
                                detail::callback_for(on_errors), lend(properties).get());
  }

  __WEFT_ON_DEMAND event copy_texels(const detail::ImageCopy& copy, After events) {
    return after(events, [&](handler& group) { group.copy_texels(copy); });
  }

  template <class Function>
  event after(After events, const Function& describe) {
    return submit([&](handler& group) {
      group.depends_on(events);
      describe(group);
    });
  }
};

}  // namespace sycl

#undef __WEFT_INDEX_SPACES
#undef __WEFT_DEVICE_COPIES
#undef __WEFT_IMAGE_COPIES

template <>
struct std::hash<sycl::queue> : sycl::detail::HashByObject<sycl::queue> {};
