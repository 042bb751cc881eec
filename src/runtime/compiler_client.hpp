#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config.hpp"
#include "image/request.hpp"
#include "runtime/kernel_cache.hpp"

namespace weft::runtime {

/// Answers compile requests from the cache, or else by running the compiler as a process of its
/// own. It holds no changing state, so any number of threads may use it, before or after a fork.
class CompilerClient {
 public:
  explicit CompilerClient(const Config& config);

  /// A compiler that is missing, crashes or overruns its time gives a failed build that says so.
  [[nodiscard]] image::Reply compile(const image::Request& request) const;

  [[nodiscard]] const std::string& program() const { return program_; }

 private:
  [[nodiscard]] image::Reply find_or_build(const image::Request& request) const;
  [[nodiscard]] image::Reply build(std::string_view request) const;

  std::string program_;
  Duration time_limit_;
  std::uint32_t forced_lanes_;
  KernelCache cache_;
};

}  // namespace weft::runtime
