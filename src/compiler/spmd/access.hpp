#pragma once

#include <cstdint>

#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

/// How a vector of work-items carries out a load or a store, from cheapest to dearest.
struct Access {
  enum class Kind : std::uint8_t {
    uniform,  ///< One address serves all lanes.
    span,     ///< One range of memory holds all lanes' elements, and is shuffled unless contiguous.
    pieces,   ///< Each lane's short vector moves whole, and they are transposed.
    scattered,
    serial,  ///< The original instruction runs for one lane after another.
  };

  Kind kind = Kind::serial;
  std::int64_t step = 0;  ///< For a span: the elements from one lane to the next.
  /// The addresses are only likely to fit `kind`. They are tested, and otherwise scattered.
  bool is_guess = false;
};

Access classify_access(const llvm::Instruction& load_or_store, const Shapes& shapes);

/// Whether an instruction that is not uniform has no vector form, and runs lane by lane.
bool is_serial(const llvm::Instruction& instruction, const Shapes& shapes);

/// Whether it takes a step for each lane.
bool gains_little(const llvm::Instruction& instruction, const Shapes& shapes);

}  // namespace weft::spmd
