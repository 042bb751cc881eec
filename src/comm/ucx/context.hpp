#pragma once

#include <ucp/api/ucp.h>

#include <compare>
#include <string>

namespace weft::comm::ucx {

/// What a UCX context is for. Its workers listen on every card that it has, at ports of their own,
/// so connections get a context with only the card of their address.
struct Purpose {
  bool is_for_connections = false;
  std::string card = {};  ///< Empty for all.
  bool is_ipv6 = false;

  auto operator<=>(const Purpose&) const = default;
};

/// UCX, with Weft's defaults for whatever the user's UCX_ variables leave open.
class Context {
 public:
  explicit Context(const Purpose& purpose);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] ucp_context_h get() const { return handle_; }
  [[nodiscard]] bool reaches_cuda() const;

 private:
  ucp_context_h handle_ = nullptr;
};

}  // namespace weft::comm::ucx
