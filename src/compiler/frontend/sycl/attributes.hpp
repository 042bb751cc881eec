#pragma once

#include <string>
#include <string_view>

namespace weft::frontend::sycl {

/// What comes before the name of an attribute, in the annotation that stands for it.
inline constexpr std::string_view annotation_prefix = "weft.";

/// Makes annotations of SYCL's kernel attributes.
///
/// In:  preprocessed C++.
/// Out: the same lines, with `[[clang::annotate("weft.device_has", a)]]` for
///      `[[sycl::device_has(a)]]` and so on. One that followed a list of parameters precedes it.
/// Why: Clang ignores these attributes, and takes no annotation on a function's type.
std::string annotate_attributes(std::string_view source);

}  // namespace weft::frontend::sycl
