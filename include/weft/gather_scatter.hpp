#pragma once

#include <array>
#include <vector>
#include <weft/comm.hpp>
#include <weft/gather_scatter/abi.hpp>

/// Combines the values of all points that have the same id, on whatever rank, and gives each of
/// them the result. Link with -lweft-comm.
///
///     GatherScatter assembly(world, ids);
///     assembly.apply(values, Reduction::sum, stream);
namespace weft::comm {

/// Several values for each point, which travel together.
template <class T>
struct Fields {
  using value_type = T;

  Data<T> memory;
  std::size_t count = 1;
  bool is_interleaved = true;
};

namespace detail {

template <class Memory>
using ElementOf = typename Element<std::remove_cvref_t<Memory>>::Type;

}  // namespace detail

/// One array, in which field `f` of point `p` is at `p * count + f`.
template <class Memory>
Fields<detail::ElementOf<Memory>> interleaved(Memory&& values, std::size_t count) {
  return {std::forward<Memory>(values), count};
}

/// An array for each field, given as a range of them.
template <std::ranges::sized_range Arrays,
          class T = detail::ElementOf<std::ranges::range_value_t<Arrays>>>
  requires std::is_lvalue_reference_v<Arrays> ||
           std::convertible_to<std::ranges::range_value_t<Arrays>, Data<T>>
Fields<T> separate(Arrays&& arrays) {
  return {Data<T>::scattered(arrays), std::ranges::size(arrays), false};
}

/// The same, one by one: `separate(u, v, w)`.
template <class First, class Second, class... Rest, class T = detail::ElementOf<First>>
Fields<T> separate(First&& first, Second&& second, Rest&&... rest) {
  return separate(std::array<Data<T>, 2 + sizeof...(Rest)>{
      std::forward<First>(first), std::forward<Second>(second), std::forward<Rest>(rest)...});
}

/// Making and destroying one are collective. So are its calls, which match in their order, and of
/// which one thread at a time may make one. In host code a call has ended when it returns.
class GatherScatter {
 public:
  /// An id for each point. A point whose id is 0 takes no part. A negative id is the same as its
  /// opposite, but flagged: see Direction.
  GatherScatter(Communicator& communicator, std::span<const std::int64_t> ids,
                Method method = Method::automatic)
      : handle_(detail::get<abi::GatherScatter*>(abi::weft_comm_open_gather_scatter,
                                                 communicator.handle(), ids.data(), ids.size(),
                                                 method)) {}

  /// `values` has one for each point, or is `interleaved` or `separate`. Every copy of a result has
  /// the same bits, on every run, transport and device.
  template <class Memory>
  Event apply(Memory&& values, Reduction reduction, On on = {}) {
    return apply(std::forward<Memory>(values), reduction, Direction::forward, on);
  }
  template <class Memory>
  Event apply(Memory&& values, Reduction reduction, Direction direction, On on = {}) {
    return submit(abi::Phase::whole, std::forward<Memory>(values), reduction, direction, on);
  }

  /// The first half of `apply`. It sends the values of the shared points, which must then stay as
  /// they are. Those of the other points need not be ready until `end`.
  template <class Memory>
  Event begin(Memory&& values, Reduction reduction, On on = {}) {
    return begin(std::forward<Memory>(values), reduction, Direction::forward, on);
  }
  template <class Memory>
  Event begin(Memory&& values, Reduction reduction, Direction direction, On on = {}) {
    return submit(abi::Phase::begin, std::forward<Memory>(values), reduction, direction, on);
  }
  Event end(On on = {}) { return submit({abi::Phase::end, {}, {}, {}, {}, 0, {}}, on); }

  /// For a program with threads of its own. After a `begin` in host code, and once all values are
  /// ready, any number of them may call this at once to combine the unshared points.
  void help() { detail::check(abi::weft_comm_help_gather_scatter(handle_.get())); }

  /// For each point, how many values a forward sum adds up. It is a call like `apply`.
  [[nodiscard]] std::vector<int> multiplicity() {
    std::vector<int> counts(points(), 1);
    apply(counts, Reduction::sum);
    return counts;
  }

  /// For each point, whether another rank has its id.
  [[nodiscard]] std::vector<bool> shared_points() const {
    std::vector<unsigned char> marks(points());
    detail::check(abi::weft_comm_mark_shared_points(handle_.get(), marks.data()));
    return {marks.begin(), marks.end()};
  }

  [[nodiscard]] std::size_t points() const { return facts().points; }
  /// Never `automatic`.
  [[nodiscard]] Method method() const { return facts().method; }
  /// In the order of their ranks.
  [[nodiscard]] std::span<const Neighbour> neighbours() const {
    const abi::GatherScatterFacts known = facts();
    return {known.neighbours, known.neighbour_count};
  }

 private:
  [[nodiscard]] abi::GatherScatterFacts facts() const {
    return detail::get<abi::GatherScatterFacts>(abi::weft_comm_gather_scatter_facts, handle_.get());
  }

  template <class Memory, detail::Number T = detail::ElementOf<Memory>>
  Event submit(abi::Phase phase, Memory&& values, Reduction reduction, Direction direction,
               const On& on) {
    const Fields<T> fields{std::forward<Memory>(values)};
    return submit({phase, detail::scalar_of<T>(), reduction, direction, fields.is_interleaved,
                   fields.count, fields.memory.pieces()},
                  on);
  }

  Event submit(const abi::GatherScatterCall& call, const On& on) {
    return Event(
        detail::get<abi::Event*>(abi::weft_comm_gather_scatter, handle_.get(), &call, on.where()));
  }

  detail::Owner<abi::GatherScatter, abi::weft_comm_close_gather_scatter> handle_;
};

/// Flags all but one of the unflagged points with each id, over all ranks. Collective.
inline void flag_copies(Communicator& communicator, std::span<std::int64_t> ids) {
  detail::check(abi::weft_comm_flag_copies(communicator.handle(), ids.data(), ids.size()));
}

}  // namespace weft::comm
