#pragma once

#include <string>

#include "tools/weftcc/session.hpp"

/// From nvcc's command line to those of Clang and the host compiler.
namespace weft::weftcc {

/// Both of Clang's commands for a CUDA file. They lack only what to produce, and where.
struct Passes {
  Words device;
  Words host;
};

Passes passes_for(Session& session, const std::string& source, const std::string& object);

/// Likewise, the host compiler's command for a C or C++ file.
Words host_command_for(const Session& session, const Input& source);

bool uses_openmp(const Invocation& call);

}  // namespace weft::weftcc
