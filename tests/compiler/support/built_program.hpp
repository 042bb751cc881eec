#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "image/request.hpp"

namespace weft::test {

/// Runs the compiler's process, with no cache.
image::Reply compile(const image::Request& request);

/// A request to build `source` for this CPU.
image::Request request_for(std::string source, std::string options = {});

/// The targets whose code this CPU can run.
std::vector<image::CpuTarget> runnable_targets();

struct Grid {
  std::array<std::uint64_t, 3> groups = {1, 1, 1};
  image::GroupShape shape = {1, 1, 1};
  std::array<std::uint64_t, 3> offset = {};
  std::uint32_t dimensions = 1;
};

/// One row of `items` work-items, in groups of up to 64.
Grid row_of(std::size_t items);

/// Native code, called on this thread without a device, so that a test can choose its target.
class BuiltProgram {
 public:
  /// Throws the build log if the build fails.
  explicit BuiltProgram(const image::Request& request);

  /// Runs a kernel whose arguments are all global pointers, and returns what it printed.
  std::string run(std::string_view kernel, const Grid& grid,  // NOLINT(modernize-use-nodiscard)
                  std::initializer_list<const void*> buffers) const;

 private:
  image::Image image_;
  Descriptor file_;
  std::shared_ptr<void> library_;
};

}  // namespace weft::test
