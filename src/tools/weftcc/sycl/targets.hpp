#pragma once

#include <string>

#include "tools/weftcc/sycl/command.hpp"

/// DPC++'s names for devices. Every build runs on all of Weft's, so a name only decides whether PTX
/// is made ahead of time.
namespace weft::weftcc::sycl {

/// Fails unless Weft has such a device.
void check_target(const std::string& name);

/// `names` has commas between them.
void add_targets(Command& command, const std::string& names);
void add_gpus(Command& command, const std::string& names);

/// Takes the flags that DPC++ would hand to a device's own compiler or linker.
void add_backend_flags(Command& command, const std::string& flags);

}  // namespace weft::weftcc::sycl
