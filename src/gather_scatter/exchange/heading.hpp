#pragma once

#include <exception>
#include <weft/gather_scatter/abi.hpp>

namespace weft::gs {

/// What a rank is doing in a round. All must do the same.
struct Intent {
  enum class Kind : std::uint8_t {
    abstention,  ///< Its call was refused or skipped.
    call,
    loss,       ///< It cannot go on, since the rank in `number` is lost,
    departure,  ///< or has closed the gather-scatter,
    mismatch,   ///< or did something else.
  };

  /// For the peers of a rank that has met with `failure`.
  static Intent after(const std::exception_ptr& failure, int rank);

  bool operator==(const Intent&) const = default;

  Kind kind = Kind::abstention;
  comm::Scalar scalar{};
  comm::Reduction reduction{};
  comm::Direction direction{};
  std::uint32_t number = 0;  ///< Of a call's fields.
};

/// The front of a slab.
struct Heading {
  bool operator==(const Heading&) const = default;

  std::uint32_t round;
  int source;
  Intent intent;
};

/// Says why a rank with the intent `own` cannot use the slab of `peer`. `theirs` is null if another
/// slab has overwritten its heading.
std::exception_ptr disagreement(const Intent& own, int peer, const Intent* theirs);

}  // namespace weft::gs
