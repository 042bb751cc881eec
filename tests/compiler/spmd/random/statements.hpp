#pragma once

#include "compiler/spmd/random/expressions.hpp"

namespace weft::test {

/// A few statements without barriers, in which a work-item writes only to what it owns.
Statement statements(Dice& dice, Word depth, bool in_loop, bool may_return);

/// A few statements with barriers between them, free of races.
GroupStatement group_statements(Dice& dice, Word depth, bool may_return);

}  // namespace weft::test
