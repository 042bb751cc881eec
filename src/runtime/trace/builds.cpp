#include "runtime/trace/builds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/demangle.hpp"
#include "core/command_name.hpp"
#include "runtime/trace/trace.hpp"

namespace weft::trace {
namespace {

/// Its source file, if it has one, and its first kernels.
std::string name_of(const image::Request& request, const image::Image& built) {
  constexpr std::size_t most_kernels = 3;
  const std::optional<image::SourceFile>& file = request.ptx ? request.ptx : request.source;
  std::string name = file ? file->name : "";
  if (built.kernels.empty()) {
    return name.empty() ? "program" : name;
  }
  std::vector<std::string> kernels;
  for (const image::Kernel& kernel :
       std::span(built.kernels).first(std::min(built.kernels.size(), most_kernels))) {
    kernels.push_back(demangle(core::source_name_of(kernel)));
  }
  return fmt::format("{}{}{}{}", name, name.empty() ? "" : ": ", fmt::join(kernels, ", "),
                     built.kernels.size() > most_kernels ? ", ..." : "");
}

}  // namespace

BuildScope::~BuildScope() {
  if (!has_ended_) {
    end(Built::Origin::compiler, {});
  }
}

void BuildScope::end(Built::Origin origin, const image::Reply& reply) {
  has_ended_ = true;
  if (is_on()) {
    const bool is_built = reply.verdict == image::Verdict::built;
    emit({now(), Built{start_, origin, is_built ? Ending::succeeded : Ending::failed},
          name_of(request_, reply.image)});
  }
}

}  // namespace weft::trace
