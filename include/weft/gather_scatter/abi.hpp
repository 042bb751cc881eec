#pragma once

#include <weft/comm/abi.hpp>

/// The plain values of <weft/gather_scatter.hpp>, and how it reaches libweft-comm. As in
/// <weft/comm/abi.hpp>, nothing here changes.
namespace weft::comm {

/// Which points take part, where some ids are flagged.
enum class Direction : std::uint8_t {
  forward,     ///< The unflagged points give, and all get the result.
  transposed,  ///< All give, and the unflagged points get the result.
};

/// How values travel between ranks. The results are the same.
enum class Method : std::uint8_t {
  automatic,  ///< Direct, unless some rank has many neighbours and staged is measured to be faster.
  direct,     ///< One put for each neighbour.
  staged,     ///< By way of other ranks, with log2(ranks) puts in all.
};

/// A rank that has some of this rank's ids.
struct Neighbour {
  int rank;
  std::uint32_t shared_ids;
  /// The values of one field that a forward call moves. A transposed one swaps the two.
  std::uint32_t sent;
  std::uint32_t received;
};

namespace abi {

struct GatherScatter;

enum class Phase : std::uint8_t { whole, begin, end };

/// Only the phase counts for an end.
struct GatherScatterCall {
  Phase phase;
  Scalar scalar;
  Reduction reduction;
  Direction direction;
  bool is_interleaved;
  std::size_t fields;
  Pieces arrays;
};

/// The lists last as long as the gather-scatter.
struct GatherScatterFacts {
  std::size_t points;
  Method method;
  const Neighbour* neighbours;
  std::size_t neighbour_count;
};

extern "C" {
#pragma GCC visibility push(default)

Result weft_comm_open_gather_scatter(Communicator* communicator, const std::int64_t* ids,
                                     std::size_t count, Method method, GatherScatter** made);
void weft_comm_close_gather_scatter(GatherScatter* handle);
Result weft_comm_gather_scatter_facts(GatherScatter* handle, GatherScatterFacts* facts);
/// Sets to 1 those of the `points` marks that are of shared points.
Result weft_comm_mark_shared_points(GatherScatter* handle, unsigned char* marks);
Result weft_comm_gather_scatter(GatherScatter* handle, const GatherScatterCall* call,
                                const Where* where, Event** event);
Result weft_comm_help_gather_scatter(GatherScatter* handle);
Result weft_comm_flag_copies(Communicator* communicator, std::int64_t* ids, std::size_t count);

#pragma GCC visibility pop
}

}  // namespace abi
}  // namespace weft::comm
