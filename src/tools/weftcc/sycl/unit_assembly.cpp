#include "tools/weftcc/sycl/unit_assembly.hpp"

#include <fmt/core.h>

#include <set>
#include <vector>

#include "base/file.hpp"
#include "image/encoding.hpp"

namespace weft::weftcc::sycl {
namespace {

/// Objects of different releases must agree on it.
constexpr std::string_view external_prefix = "__weft_sycl_external.";

constexpr std::string_view unit_source = R"(
.pushsection .rodata.weft_sycl_unit, "a", @progbits
.balign 8
.type __weft_sycl_unit, @object
__weft_sycl_unit:
{}.quad {}
.incbin "{}"
.size __weft_sycl_unit, . - __weft_sycl_unit
.popsection
)";

constexpr std::string_view offer_source = R"(.weak "{0}"
.type "{0}", @object
.size "{0}", 1
"{0}":
)";

std::vector<const image::Image*> images_in(const image::Reply& reply) {
  if (reply.verdict != image::Verdict::built || reply.image.ir.empty()) return {};
  if (reply.library) return {&reply.image, &*reply.library};
  return {&reply.image};
}

std::string escaped(std::string_view path) {
  std::string text;
  for (const unsigned char character : path) text += fmt::format("\\{:03o}", character);
  return text;
}

}  // namespace

std::string assembly_of_unit(const image::Reply& reply, const std::string& file) {
  const std::vector<const image::Image*> images = images_in(reply);
  std::string bytes;
  std::set<std::string> offered;
  std::set<std::string> lacked;
  for (const image::Image* image : images) {
    bytes += encode(*image);
    offered.insert(image->exports.begin(), image->exports.end());
    lacked.insert(image->imports.begin(), image->imports.end());
  }
  write_file(file, bytes);

  std::string symbols;
  for (const std::string& name : offered) {
    symbols += fmt::format(offer_source, fmt::format("{}{}", external_prefix, name));
    lacked.erase(name);
  }
  for (const std::string& name : lacked) {
    symbols += fmt::format(".globl \"{}{}\"\n", external_prefix, name);
  }
  return fmt::format(unit_source, symbols, images.size(), escaped(file));
}

}  // namespace weft::weftcc::sycl
