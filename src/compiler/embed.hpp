#pragma once

#include <string_view>

/// Defines `std::string_view name()`: the contents of the file at `path`, then an uncounted NUL.
/// The compiler carries its files with it, so that it works wherever it is moved.
#define WEFT_EMBED_FILE(name, path)                                                                \
  asm(".pushsection .rodata\n.balign 16\nweft_" #name "_begin:\n.incbin \"" path "\"\nweft_" #name \
      "_end:\n.byte 0\n.popsection");                                                              \
  extern "C" const char weft_##name##_begin[], weft_##name##_end[];                                \
  static std::string_view name() { return {weft_##name##_begin, weft_##name##_end}; }
