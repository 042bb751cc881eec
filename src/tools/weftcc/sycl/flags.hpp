#pragma once

#include "tools/weftcc/session.hpp"
#include "tools/weftcc/sycl/command.hpp"

/// From the user's command line to those of each pass.
namespace weft::weftcc::sycl {

/// Clang's command for a source of any language. It lacks only what to produce, and where.
Words host_command(const Session& session, const Command& command, const Input& source);

/// Likewise, the one that preprocesses a SYCL source for the device.
Words device_command(const Session& session, const Command& command, const Input& source);

/// Those that Weft's compiler needs beside the preprocessed text.
Words kernel_flags(const Command& command);

}  // namespace weft::weftcc::sycl
