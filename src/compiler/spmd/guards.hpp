#pragma once

#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

/// The branches, such as `if (i >= n) return`, at which lanes nearly always agree and before which
/// nothing has been changed. So a body may count on agreement, and give up when there is none.
BlockSet find_guards(const Shapes& shapes);

}  // namespace weft::spmd
