#include "runtime/trace/lttng.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "base/log.hpp"
#include "runtime/installation.hpp"

namespace weft::trace {
namespace {

/// Looks for the sockets that LTTng 2.13 would: the user's daemon's, and root's.
bool has_session_daemon() {
  const auto has_socket = [](const char* folder, std::string_view inside) {
    return folder != nullptr &&
           access(fmt::format("{}{}/lttng-ust-sock-8", folder, inside).c_str(), W_OK) == 0;
  };
  const char* const home = secure_getenv("LTTNG_HOME");
  return has_socket(home != nullptr ? home : secure_getenv("HOME"), "/.lttng") ||
         has_socket("/var/run/lttng", "");
}

}  // namespace

const Provider* load_lttng_provider(std::optional<bool> is_wanted) {
  if (is_wanted ? !*is_wanted : !has_session_daemon()) {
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
}

}  // namespace weft::trace
