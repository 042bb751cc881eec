#pragma once

#include <llvm/ADT/StringRef.h>

/// The built-in library is stored as one small bitcode module for each family of overloads, so a
/// program only pays for reading the families that it calls.
///
/// The archive is a line "FAMILY BYTES" for each module, an empty line, and then the modules.
namespace weft::builtins {

/// The name in the source of the function `symbol`, or nothing if it is in a class or namespace.
inline llvm::StringRef family_of(llvm::StringRef symbol) {
  std::size_t length = 0;
  if (!symbol.consume_front("_Z")) return symbol;
  if (symbol.consumeInteger(10, length)) return {};
  return symbol.take_front(length);
}

}  // namespace weft::builtins
