#pragma once

#include <span>
#include <string>

#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Links object files into a shared object that names each library it calls.
/// The libraries need not be on this machine, so any target can be linked on any host.
std::string link_shared_object(std::span<const std::string> objects, image::CpuTarget target);

}  // namespace weft::cpu
