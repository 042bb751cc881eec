#pragma once

#include <span>
#include <weft/comm/glue.hpp>

struct CUstream_st;
struct _cl_command_queue;
struct _cl_event;

namespace weft::comm {

/// Where an operation takes its place: on a stream, on a queue, or by default in host code, where
/// it starts at once. On a stream or a queue it is a command like a kernel, so the next one starts
/// when it has ended.
class On {
 public:
  On() = default;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  // The tag keeps this apart from the other, in a program whose files differ in the macro.
  [[gnu::abi_tag("per_thread")]] On(CUstream_st* stream)
      : where_{abi::Where::Kind::cuda, stream ? stream : reinterpret_cast<void*>(2), nullptr, 0} {}
#else
  On(CUstream_st* stream) : where_{abi::Where::Kind::cuda, stream, nullptr, 0} {}
#endif
  On(_cl_command_queue* queue, std::span<_cl_event* const> after = {})
      : where_{abi::Where::Kind::opencl, queue, reinterpret_cast<void* const*>(after.data()),
               after.size()} {}
  /// A sycl::queue, with a sycl::event or a vector of them to wait for.
  template <class Queue>
    requires requires(const Queue& queue) { queue.weft_queue(); }
  On(const Queue& queue, typename Queue::weft_events after = {})
      : where_{abi::Where::Kind::sycl, queue.weft_queue(), after.handles(), after.size()} {}
  explicit On(abi::Group* group) : where_{abi::Where::Kind::group, group, nullptr, 0} {}

  [[nodiscard]] const abi::Where* where() const { return &where_; }

 private:
  abi::Where where_{};
};

/// The end of an operation, which goes on whether or not its event is kept. An operation that was
/// captured into a graph has no single end, so its event refuses every call but `as`.
class Event {
 public:
  /// One that is done.
  Event() = default;
  explicit Event(abi::Event* handle) : handle_(handle) {}

  /// Throws the Error of an operation that failed.
  Status wait() const {  // NOLINT(modernize-use-nodiscard)
    return handle_ ? detail::get<Status>(abi::weft_comm_wait, handle_.get()) : Status{};
  }

  [[nodiscard]] bool is_done() const {
    return !handle_ || detail::get<bool>(abi::weft_comm_is_done, handle_.get());
  }

  /// Withdraws an operation whose turn has not come, or a receive, probe, read or wait that has
  /// got nothing yet. It then ends with Status::is_cancelled. False if it is too late for that.
  bool cancel() const {  // NOLINT(modernize-use-nodiscard)
    return handle_ && detail::get<bool>(abi::weft_comm_cancel, handle_.get());
  }

  /// Makes the later commands of a stream or a queue wait for the operation.
  void hold_back(On on) const {
    if (handle_) {
      detail::check(abi::weft_comm_hold_back(handle_.get(), on.where()));
    }
  }

  /// A new cl_event, which the caller releases, for an operation on a cl_command_queue.
  [[nodiscard]] _cl_event* opencl() const {
    return static_cast<_cl_event*>(detail::get<void*>(abi::weft_comm_opencl_event, handle_.get()));
  }

  /// `as<sycl::event>()`, for an operation on a sycl::queue. For one that was recorded, that is the
  /// event of its node.
  template <class SyclEvent>
    requires requires(const SyclEvent& event) { event.weft_event(); }
  [[nodiscard]] SyclEvent as() const {
    return SyclEvent::weft_adopt(detail::get<void*>(abi::weft_comm_sycl_event, handle_.get()));
  }

 private:
  detail::Owner<abi::Event, abi::weft_comm_release_event> handle_;
};

/// Waits for all of them, and then throws the first Error, if there is one.
inline void wait_all(std::span<const Event> events) {
  std::exception_ptr first;
  for (const Event& event : events) {
    try {
      event.wait();
    } catch (const Error&) {
      first = first ? first : std::current_exception();
    }
  }
  if (first) {
    std::rethrow_exception(first);
  }
}

/// Makes one command of the operations to which `add` gives its argument. They start together, so
/// two ranks can each send to and receive from the other on one stream.
///
///     together(stream, [&](On both) {
///       world.send(edge, right, 0, both);
///       world.receive(halo, left, 0, both);
///     });
template <std::invocable<On> Add>
Event together(On on, Add add) {
  const detail::Owner<abi::Group, abi::weft_comm_close_group> group(
      detail::get<abi::Group*>(abi::weft_comm_open_group, on.where()));
  add(On(group.get()));
  return Event(detail::get<abi::Event*>(abi::weft_comm_submit_group, group.get()));
}

/// For the whole process, in place of WEFT_COMM_WAIT.
inline void set_waiting(Waiting waiting) { abi::weft_comm_set_waiting(waiting); }

namespace detail {

inline Event submit(const abi::Operation& operation, const On& on) {
  return Event(get<abi::Event*>(abi::weft_comm_submit, &operation, on.where()));
}

}  // namespace detail

}  // namespace weft::comm
