#pragma once

#include <ucp/api/ucp.h>

#include <string>
#include <utility>

/// Keeps UCX from acting for the whole process. Loading this file also gives back the signals that
/// UCX took when it was loaded.
namespace weft::comm::ucx {

/// UCX prints errors for what Weft expects and reports itself, such as a peer's death. While a
/// thread has one of these they go to Weft's log, unless the user has set UCX_LOG_LEVEL. Others who
/// use UCX in this process, as Open MPI may, keep their messages.
class Hush {
 public:
  Hush() { ++depth; }
  Hush(const Hush&) = delete;
  Hush& operator=(const Hush&) = delete;
  ~Hush() { --depth; }

  static bool is_on() { return depth != 0; }

 private:
  static constinit inline thread_local int depth = 0;
};

/// Major and minor, of the library that is loaded.
std::pair<unsigned, unsigned> version();

/// The status in words, with the error that UCX last logged on this thread, which often says more.
std::string explain(ucs_status_t status);

/// Refuses with "UCX could not ACTION: why".
void check(ucs_status_t status, const char* action);

/// The transports and devices that an endpoint uses: "posix/memory, cma/memory".
std::string paths_of(ucp_ep_h endpoint);

}  // namespace weft::comm::ucx
