// Arithmetic and conversions with a chosen rounding, each of which is an instruction.

#include "../cuda/c_names.h"
#include "instructions.h"

#define LETTER BY_TYPE("f", "d")

#define INSTRUCTION(Result, name, instruction, parameters, arguments) \
  PURE Result JOIN(nvvm, name)                                        \
  parameters NVVM(instruction);                                       \
  Result name parameters { return JOIN(nvvm, name) arguments; }

#define NAME(operation, mode) BY_TYPE(__f##operation##_##mode, __d##operation##_##mode)
#define UNARY(operation, mode, ptx) \
  INSTRUCTION(Real, NAME(operation, mode), #operation "." ptx "." LETTER, (Real x), (x))
#define BINARY(operation, mode, ptx) \
  INSTRUCTION(Real, NAME(operation, mode), #operation "." ptx "." LETTER, (Real x, Real y), (x, y))

#define CONVERSIONS(name, Integer, letters, mode, ptx)                             \
  INSTRUCTION(Integer, BY_TYPE(__float2##name##_##mode, __double2##name##_##mode), \
              LETTER "2" letters "." ptx, (Real x), (x))                           \
  INSTRUCTION(Real, BY_TYPE(__##name##2float_##mode, __##name##2double_##mode),    \
              letters "2" LETTER "." ptx, (Integer x), (x))

#define OPERATIONS(mode, ptx)                                                    \
  BINARY(add, mode, ptx)                                                         \
  BINARY(mul, mode, ptx)                                                         \
  BINARY(div, mode, ptx)                                                         \
  UNARY(rcp, mode, ptx)                                                          \
  UNARY(sqrt, mode, ptx)                                                         \
  Real NAME(sub, mode)(Real x, Real y) { return NAME(add, mode)(x, -y); }        \
  INSTRUCTION(Real, BY_TYPE(__fmaf_##mode, __fma_##mode), "fma." ptx "." LETTER, \
              (Real x, Real y, Real z), (x, y, z))                               \
  CONVERSIONS(int, int, "i", mode, ptx)                                          \
  CONVERSIONS(uint, uint, "ui", mode, ptx)                                       \
  CONVERSIONS(ll, long, "ll", mode, ptx)                                         \
  CONVERSIONS(ull, ulong, "ull", mode, ptx)                                      \
  BY_TYPE(, INSTRUCTION(float, __double2float_##mode, "d2f." ptx, (double x), (x)))

OPERATIONS(rn, "rn")
OPERATIONS(rz, "rz")
OPERATIONS(ru, "rp")
OPERATIONS(rd, "rm")
