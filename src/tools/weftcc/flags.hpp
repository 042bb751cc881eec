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

/// `flags` without those that only GCC knows. Warnings name the file's `language`.
Words host_flags_for_clang(const Session& session, Words flags, std::string_view language);

/// Folders that the host compiler searches and Clang would not. GCC's own has omp.h, and a wrapper
/// such as mpicxx adds others.
Words headers_of_host_compiler(const Session& session);

/// What Clang's host passes start with, so that the user's own flags overrule it.
Words host_line_options();

/// For a pass whose messages are held back, and which therefore cannot see the terminal.
Words colour_options();

/// Clang's flags that describe device code further than by its lines.
Words debug_options(const Invocation& call);

/// Clang's flags that give device code the attributes of image/gpu_options.hpp.
Words gpu_options(const Invocation& call);

}  // namespace weft::weftcc
