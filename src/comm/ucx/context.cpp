#include "comm/ucx/context.hpp"

#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <vector>

#include "comm/ucx/cards.hpp"
#include "comm/ucx/library.hpp"
#include "comm/ucx/lists.hpp"

namespace weft::comm::ucx {
namespace {

class Settings {
 public:
  Settings() { check(ucp_config_read(nullptr, nullptr, &handle_), "read its settings"); }
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;
  ~Settings() { ucp_config_release(handle_); }

  [[nodiscard]] const ucp_config_t* get() const { return handle_; }

  /// Does nothing if the user has set it, or one of its `relatives`.
  void prefer(const std::string& component, const std::string& name, const std::string& value,
              std::initializer_list<const char*> relatives = {}) {
    bool is_users = is_set(component + name) || is_set(name);
    for (const char* relative : relatives) {
      is_users = is_users || is_set(relative);
    }
    if (!is_users) {
      // Older releases know a transport's settings without its prefix, and newer ones with it.
      ucp_config_modify(handle_, name.c_str(), value.c_str());
      ucp_config_modify(handle_, (component + name).c_str(), value.c_str());
    }
  }

  void insist(const char* name, const std::string& value) {
    check(ucp_config_modify(handle_, name, value.c_str()), "take a setting");
  }

  /// Empty if the user has not set it.
  static std::string_view users(const std::string& name) {
    const char* const value = std::getenv(("UCX_" + name).c_str());
    return value != nullptr ? value : "";
  }

 private:
  static bool is_set(const std::string& name) { return !users(name).empty(); }

  ucp_config_t* handle_ = nullptr;
};

void prefer_for_all(Settings& settings) {
  // Over RDMA, only the keepalive notices that an idle peer was killed.
  settings.prefer("", "KEEPALIVE_INTERVAL", "400ms");
  settings.prefer("", "KEEPALIVE_NUM_EPS", "inf");
  // System V segments are open to the user's whole group.
  settings.prefer("", "ALLOC_PRIO", "md:posix,thp,mmap,heap");
  // One system call for a message, rather than one for each 8 kB. The two sizes must agree.
  settings.prefer("TCP_", "TX_SEG_SIZE", "256k", {"TCP_RX_SEG_SIZE"});
  settings.prefer("TCP_", "RX_SEG_SIZE", "256k", {"TCP_TX_SEG_SIZE"});
  // Connecting over a cut link would block for minutes, past any deadline.
  settings.prefer("TCP_", "CONN_NB", "y");
  // If a peer dies in the middle of such a send over TCP, UCX can end it twice and abort.
  if (rdma_ports().empty()) {
    settings.prefer("", "ZCOPY_THRESH", "inf");
  }
}

void prefer_for_ranks(Settings& settings) {
  settings.insist("TLS", without_system_v(Settings::users("TLS")));
  // Without these, endpoints that report failures leave shared memory for TCP, and copy twice.
  settings.prefer("", "MM_ERROR_HANDLING", "y", {"POSIX_ERROR_HANDLING", "SYSV_ERROR_HANDLING"});
  settings.prefer("CMA_", "MEMORY_INVALIDATE", "y");
  if (const auto cards = nearest_cards(ip_cards()); !cards.empty()) {
    settings.prefer("", "NET_DEVICES", with_rdma_ports(cards, rdma_ports(), "all"));
  }
}

void prefer_for_connections(Settings& settings, const Purpose& purpose) {
  // The other end may be another user's, whose memory is closed to this one.
  const std::string_view users = Settings::users("TLS");
  settings.insist("TLS", users.empty() ? "^sm" : without_system_v(users));
  // A server that restarts gets its port back at once.
  settings.prefer("TCP_", "CM_REUSEADDR", "y");
  // UCX 1.13 overruns a buffer if a connection's data would go by the other family.
  settings.prefer("TCP_", "AF_PRIO", purpose.is_ipv6 ? "inet6" : "inet");
  // Any other card would get a listening port of its own.
  if (!purpose.card.empty()) {
    settings.insist("NET_DEVICES",
                    with_rdma_ports({purpose.card}, rdma_ports(), Settings::users("NET_DEVICES")));
  }
}

}  // namespace

Context::Context(const Purpose& purpose) {
  const Hush hush;
  Settings settings;
  ucp_params_t parameters{};
  parameters.field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED;
  parameters.features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP;
  parameters.mt_workers_shared = 1;
  prefer_for_all(settings);
  if (purpose.is_for_connections) {
    prefer_for_connections(settings, purpose);
  } else {
    prefer_for_ranks(settings);
    parameters.features |= UCP_FEATURE_RMA;
  }
  check(ucp_init(&parameters, settings.get(), &handle_), "start");
}

Context::~Context() {
  const Hush hush;
  ucp_cleanup(handle_);
}

bool Context::reaches_cuda() const {
  // Before 1.19, every thread that polls would need the GPU's context to be current.
  if (version() < std::pair(1U, 19U)) {
    return false;
  }
  ucp_context_attr_t attributes{};
  attributes.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES;
  check(ucp_context_query(handle_, &attributes), "list its kinds of memory");
  return (attributes.memory_types & UCS_BIT(UCS_MEMORY_TYPE_CUDA)) != 0;
}

}  // namespace weft::comm::ucx
