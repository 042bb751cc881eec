#pragma once

#include <cstdint>
#include <weft/comm/types.hpp>

#include "comm/transport.hpp"

/// What ranks say to each other. They run the same release, on machines of one byte order.
namespace weft::comm {

/// The comments say what each kind makes of a header's `label` and `offset`.
enum class Kind : std::uint8_t {
  ping,
  pong,
  nothing,   ///< Fills the place in the order of a message that could not be sent.
  pull,      ///< Asks for `size` bytes of the cut message `label`, in fragments of `offset`.
  fragment,  ///< Of the cut message `label`, at `offset`.

  tagged,      ///< A tag.
  collective,  ///< Its ticket, and its Signature.
  active,      ///< A handler's number. The user's header follows this one.
  stream,

  put,  ///< These have a WindowLabel, and an offset into the window.
  notified_put,
  get,
  atomic,  ///< Its operands follow the header, as do the next one's.
  compare_exchange,
  flush,
  reply,
  refusal,
  withdrawal,  ///< The sender is closing the window, so it has sent its last notice.

  breakdown,  ///< Collectives fail from the ticket `label` on, as rank `offset` had the Fault
              ///< `size`.
  farewell,   ///< How the sender is Closing.
  parting,    ///< A round of the barrier that ends a communicator.
};

/// They must get through while other messages are held up.
inline bool is_out_of_order(Kind kind) { return kind == Kind::ping || kind == Kind::pong; }

struct Header {
  /// A body that is large or staged has `size` bytes, and comes when it is pulled. One that is
  /// pigeonholed has a slip in its place.
  enum class Cut : std::uint8_t { no, large, staged, pigeonholed };

  Kind kind = Kind::nothing;
  Cut cut = Cut::no;
  Scalar scalar{};
  Reduction reduction{};
  std::uint32_t sequence = 0;  ///< Among all that one rank sends to another, but pings and pongs.
  std::uint64_t label = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

static_assert(sizeof(Header) + header_limit <= most_header_bytes);

struct WindowLabel {
  std::uint32_t window = 0;
  std::uint32_t number = 0;  ///< A notice's slot, or what the reply is to be known by.
};

}  // namespace weft::comm
