#pragma once

#include <span>

#include "compiler/frontend/ptx/step.hpp"

namespace weft::frontend::ptx {

/// A form of an instruction. It applies if it `takes` the instruction's last type, which is then
/// passed to `translate`. One that takes nothing applies to all.
struct Row {
  std::string_view opcode;
  bool (*takes)(Scalar);
  void (*translate)(Step&, Scalar);
};

constexpr bool any_type(Scalar /*type*/) { return true; }
constexpr bool reals(Scalar type) { return type.is_real(); }
constexpr bool integer_lanes(Scalar type) { return type.is_integer() && type.bits <= 64; }
constexpr bool integers(Scalar type) { return integer_lanes(type) && type.lanes == 1; }

// The parts of the table, each in the file of its name.
std::span<const Row> comparison_rows();
std::span<const Row> control_rows();
std::span<const Row> conversion_rows();
std::span<const Row> integer_rows();
std::span<const Row> memory_rows();
std::span<const Row> real_rows();
std::span<const Row> texture_rows();
std::span<const Row> video_rows();

/// By its row, or else by the library's function of its name.
void translate_instruction(Step& step);

/// Calls the library's function for `opcode` and the instruction's modifiers.
void call_library(Step& step, std::string_view opcode);

}  // namespace weft::frontend::ptx
