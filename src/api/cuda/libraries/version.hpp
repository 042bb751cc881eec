#pragma once

#include <library_types.h>

#include <array>

#include "api/cuda/refusal.hpp"

namespace weft::cuda::library {

template <int Version>
void get_version(int* version) {
  out(version, "the place for the version") = Version;
}

/// The GetProperty of a library that has this version.
template <int Major, int Minor, int Patch>
void get_property(libraryPropertyType property, int* value) {
  require_enumerator(property, PATCH_LEVEL, "property of a library");
  out(value, "the place for the value") = std::array{Major, Minor, Patch}[property];
}

}  // namespace weft::cuda::library
