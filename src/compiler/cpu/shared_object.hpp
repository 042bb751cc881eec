#pragma once

#include <llvm/TargetParser/Triple.h>

#include <string>
#include <string_view>

namespace weft::cpu {

/// Links one object file into a shared object that names each library it calls.
/// The libraries need not be on this machine, so any target can be linked on any host.
std::string link_shared_object(std::string_view object, const llvm::Triple& triple);

}  // namespace weft::cpu
