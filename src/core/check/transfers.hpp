#pragma once

#include "core/check/session.hpp"
#include "core/command.hpp"

/// For copies and fills that a CPU device has just made in `place`. These keep track of what is
/// written, and report memory that was freed before the command's turn came.
namespace weft::check {

void note_done(const core::Copy& copy, core::Place place);
void note_done(const core::Fill& fill, core::Place place);

}  // namespace weft::check
