#include "runtime/trace/lttng.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/log.hpp"
#include "runtime/installation.hpp"

namespace weft::trace {
namespace {

/// Whether the daemon in that folder takes programs, and has ever been asked to trace any: only
/// then does it start a consumer. Merely installing LTTng leaves an idle daemon running.
bool is_in_use(const std::string& folder) {
  return access((folder + "/lttng-ust-sock-8").c_str(), W_OK) == 0 &&
         access((folder + "/ustconsumerd64/command").c_str(), F_OK) == 0;
}

/// The user's daemon, or root's, where LTTng 2.13 has them.
bool has_daemon_in_use() {
  const char* home = secure_getenv("LTTNG_HOME");
  home = home != nullptr ? home : secure_getenv("HOME");
  return (home != nullptr && is_in_use(fmt::format("{}/.lttng", home))) ||
         is_in_use("/var/run/lttng");
}

}  // namespace

const Provider* load_lttng_provider(std::optional<bool> is_wanted) try {
  if (is_wanted ? !*is_wanted : !has_daemon_in_use()) {
    return nullptr;
  }
  const std::string path = runtime::find_installation().lttng_provider;
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const auto* const provider =
      library != nullptr ? static_cast<const Provider*>(dlsym(library, "weft_lttng")) : nullptr;
  if (provider == nullptr) {
    const std::string message = fmt::format("there are no LTTng tracepoints: {}", dlerror());
    is_wanted ? tell_user(message) : log(LogLevel::warning, "{}", message);
    return nullptr;
  }
  if (!is_wanted && !provider->is_wanted()) {
    return nullptr;
  }
  provider->start();
  return provider;
} catch (const Error& error) {
  log(LogLevel::warning, "there are no LTTng tracepoints: {}", error.what());
  return nullptr;
}

}  // namespace weft::trace
