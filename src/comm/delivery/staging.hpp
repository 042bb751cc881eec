#pragma once

#include <memory>

#include "comm/operation.hpp"
#include "comm/segments.hpp"
#include "core/command.hpp"

/// Copies between the host and any memory. A device's own goes through its copy commands.
namespace weft::comm {

/// Host memory that the steps of a transfer share.
using Scratch = std::shared_ptr<std::byte[]>;
Scratch make_scratch(std::size_t bytes);

/// On no queue, as the command that needs it is holding up its own.
void run_on(core::Device& device, core::Command command, Sequel sequel);

void stage_out(Segments from, std::byte* into, Sequel sequel);
void stage_in(const std::byte* from, Segments into, Sequel sequel);

}  // namespace weft::comm
