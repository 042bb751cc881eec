#pragma once

#include <cstddef>
#include <string>

/// How native code carries source text that was never a file, since gdb lists only files.
///
/// The compiler cannot know where the text will be written. So debug information starts its path
/// with a stand-in, over which the loader writes the name of a real folder.
namespace weft::image {

/// It has a path and a text for each source, each ended by a NUL, and then an empty path.
inline constexpr const char* sources_symbol = "weft_sources";

/// The name of the real folder can be no longer.
inline std::string stand_in_folder() {
  constexpr std::size_t room = 512;
  return "/<weft-sources>" + std::string(room, '/');
}

}  // namespace weft::image
