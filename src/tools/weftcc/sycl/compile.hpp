#pragma once

#include <string>

#include "tools/weftcc/session.hpp"
#include "tools/weftcc/sycl/command.hpp"

/// What can be made of one source.
namespace weft::weftcc::sycl {

/// Writes its object, or whatever else the command stops at, into `output`. That of a SYCL source
/// holds its kernels. Returns the rule that makes `target`, if one is wanted.
std::string compile(Session& session, const Command& command, const Input& source,
                    const std::string& output, const std::string& target);

std::string list_kernels(Session& session, const Command& command, const Input& source);

}  // namespace weft::weftcc::sycl
