#pragma once

#include <string_view>

#include "image/request.hpp"
#include "runtime/trace/events.hpp"

namespace weft::trace {

/// Times the answer to a request. If there is none, the build has failed.
class BuildScope {
 public:
  explicit BuildScope(const image::Request& request) : request_(request) {}
  BuildScope(const BuildScope&) = delete;
  BuildScope& operator=(const BuildScope&) = delete;
  ~BuildScope();

  void end(Built::Origin origin, const image::Reply& reply);

 private:
  const image::Request& request_;
  Time start_ = now();
  bool has_ended_ = false;
};

}  // namespace weft::trace
