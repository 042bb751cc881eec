#pragma once

#include <array>
#include <weft/comm/communicator.hpp>

namespace weft::comm {

/// Memory of each rank that the others put to and get from. Ranks may give different amounts, and
/// offsets count elements. Making and destroying a window are collective.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Window {
 public:
  static constexpr std::uint32_t default_notices = 8;

  /// With new memory that holds zeros, which kernels can use too. Ranks of one node reach it by
  /// plain loads and stores.
  static Window allocate(Communicator& communicator, std::size_t count,
                         std::uint32_t notices = default_notices) {
    return Window(communicator, nullptr, {}, count, notices);
  }

  /// Registers host, CUDA or USM memory, which must outlast the window.
  Window(Communicator& communicator, std::span<T> memory, std::uint32_t notices = default_notices)
      : Window(communicator, Data<T>(memory).pieces().list, {}, memory.size(), notices) {}

  /// Registers an OpenCL buffer, for the kernels of that queue's device.
  Window(Communicator& communicator, BufferSpan<T> memory, _cl_command_queue* queue,
         std::uint32_t notices = default_notices)
      : Window(communicator, Data<T>(memory).pieces().list, queue, memory.count, notices) {}

  /// This rank's memory. Empty for an OpenCL buffer.
  [[nodiscard]] std::span<T> local() const { return local_; }
  [[nodiscard]] std::size_t size_of(int peer) const {
    return detail::get<std::size_t>(abi::weft_comm_window_bytes, handle_.get(), peer) / sizeof(T);
  }

  /// Ends when `data` may be changed. It has surely arrived only after a flush.
  Event put(const Data<const T>& data, int peer, std::size_t offset, On on = {}) {
    return detail::submit(describe(abi::Action::put, peer, offset, data.pieces(), {}), on);
  }
  /// Once `data` has arrived, the peer's `notice` from this rank counts one more.
  Event put(const Data<const T>& data, int peer, std::size_t offset, Notice notice, On on = {}) {
    return detail::submit(
        describe(abi::Action::notified_put, peer, offset, data.pieces(), {}, notice), on);
  }
  /// Takes one from the count of `notice` from `source`, as soon as there is one.
  Event wait(int source, Notice notice, On on = {}) {
    return detail::submit(describe(abi::Action::wait, source, 0, {}, {}, notice), on);
  }

  Event get(const Data<T>& into, int peer, std::size_t offset, On on = {}) {
    return detail::submit(describe(abi::Action::get, peer, offset, {}, into.pieces()), on);
  }

  /// Combines `operand` into one element. `previous`, unless it is empty, gets what was there.
  Event atomic(Reduction reduction, T operand, int peer, std::size_t offset,
               const Data<T>& previous = {}, On on = {})
    requires detail::Number<T>
  {
    return update(abi::Action::atomic, reduction, {operand, T{}}, peer, offset, previous, on);
  }
  /// Stores `desired` if the element has the bits of `expected`.
  Event compare_exchange(T expected, T desired, int peer, std::size_t offset,
                         const Data<T>& previous, On on = {})
    requires detail::Number<T>
  {
    return update(abi::Action::compare_exchange, Reduction::replace, {desired, expected}, peer,
                  offset, previous, on);
  }

  /// Ends when the puts and atomics that started before it have taken effect at `peer`.
  Event flush(int peer, On on = {}) {
    return detail::submit(describe(abi::Action::flush, peer, 0, {}, {}), on);
  }
  Event flush_all(On on = {}) { return flush(any_source, on); }

 private:
  Window(Communicator& communicator, const abi::Piece* memory, On on, std::size_t count,
         std::uint32_t notices) {
    abi::Window* made = nullptr;
    void* start = nullptr;
    detail::check(abi::weft_comm_open_window(communicator.handle(), memory, on.where(),
                                             detail::bytes_of<T>(count), notices, &made, &start));
    handle_.reset(made);
    local_ = {static_cast<T*>(start), start != nullptr ? count : 0};
  }

  [[nodiscard]] abi::Operation describe(abi::Action action, int peer, std::size_t offset,
                                        abi::Pieces in, abi::Pieces out, Notice notice = {}) const {
    const std::size_t bytes = detail::bytes_of<T>(offset);
    return {action, {}, {}, peer, notice.slot, nullptr, handle_.get(), bytes, in, out, nullptr, 0};
  }

  Event update(abi::Action action, Reduction reduction, std::array<T, 2> operands, int peer,
               std::size_t offset, const Data<T>& previous, const On& on) {
    abi::Operation operation = describe(action, peer, offset, {}, previous.pieces());
    operation.scalar = detail::scalar_of<T>();
    operation.reduction = reduction;
    operation.immediate = operands.data();
    operation.immediate_bytes = sizeof operands;
    return detail::submit(operation, on);
  }

  detail::Owner<abi::Window, abi::weft_comm_close_window> handle_;
  std::span<T> local_;
};

}  // namespace weft::comm
