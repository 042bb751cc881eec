#include "comm/ucx/library.hpp"

#include <dlfcn.h>
#include <ucs/debug/debug.h>
#include <ucs/debug/log_def.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "base/log.hpp"
#include "comm/error.hpp"

namespace weft::comm::ucx {
namespace {

constinit thread_local std::array<char, 256> last_error{};

/// The connection manager works on a thread of UCX's own, where strangers' bytes upset it.
bool is_about_a_stranger(std::string_view file) {
  return file.find("sockcm") != std::string_view::npos;
}

ucs_log_func_rc_t divert(const char* file, unsigned /*line*/, const char* /*function*/,
                         ucs_log_level_t level, const ucs_log_component_config_t* /*component*/,
                         const char* format, va_list arguments) {
  if (level == UCS_LOG_LEVEL_FATAL || level > UCS_LOG_LEVEL_WARN ||
      !(Hush::is_on() || is_about_a_stranger(file))) {
    return UCS_LOG_FUNC_RC_CONTINUE;
  }
  decltype(last_error) text;
  std::vsnprintf(text.data(), text.size(), format, arguments);
  log(LogLevel::info, "UCX: {}", text.data());
  if (level == UCS_LOG_LEVEL_ERROR) {
    last_error = text;
  }
  return UCS_LOG_FUNC_RC_STOP;
}

const void* library_of(void* function) {
  Dl_info place{};
  return dladdr(function, &place) != 0 ? place.dli_fbase : nullptr;
}

void give_back(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (library_of(reinterpret_cast<void*>(action.sa_handler)) ==
      library_of(reinterpret_cast<void*>(&ucs_debug_disable_signal))) {
    ucs_debug_disable_signal(signal);
  }
}

/// UCX's handlers would end the process at a kernel's fault, and make it deaf to a hang-up.
[[gnu::constructor]] void tame_ucx() {
  if (std::getenv("UCX_HANDLE_ERRORS") == nullptr && std::getenv("UCX_ERROR_SIGNALS") == nullptr) {
    for (const int signal : {SIGILL, SIGSEGV, SIGBUS, SIGFPE}) {
      give_back(signal);
    }
  }
  if (std::getenv("UCX_DEBUG_SIGNO") == nullptr) {
    give_back(SIGHUP);
  }
  if (std::getenv("UCX_LOG_LEVEL") == nullptr) {
    ucs_log_push_handler(divert);
  }
}

}  // namespace

std::pair<unsigned, unsigned> version() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned release = 0;
  ucp_get_version(&major, &minor, &release);
  return {major, minor};
}

std::string explain(ucs_status_t status) {
  std::string words = ucs_status_string(status);
  if (last_error.front() != '\0') {
    words += fmt::format(" ({})", last_error.data());
    last_error.front() = '\0';
  }
  return words;
}

void check(ucs_status_t status, const char* action) {
  if (status != UCS_OK) {
    refuse(Fault::system, "UCX could not {}: {}", action, explain(status));
  }
}

// UCX 1.13 tells this only in print, with lines such as "#  lane[0]:  2:tcp/eth0.0 md[1] -> ...".
std::string paths_of(ucp_ep_h endpoint) {
  char* printed = nullptr;
  std::size_t size = 0;
  std::FILE* const stream = open_memstream(&printed, &size);
  if (stream == nullptr) {
    throw std::bad_alloc();
  }
  ucp_ep_print_info(endpoint, stream);
  std::fclose(stream);
  const std::unique_ptr<char, decltype(&std::free)> owner(printed, std::free);

  std::string paths;
  const std::string_view text(printed, size);
  for (auto at = text.find("lane["); at != text.npos; at = text.find("lane[", at + 1)) {
    std::array<char, 64> word{};
    if (std::sscanf(printed + at, "lane[%*[0-9]]: %*[0-9]:%63s", word.data()) == 1) {
      std::string_view path = word.data();
      path = path.substr(0, path.rfind('.'));
      if (paths.find(path) == paths.npos) {
        paths.append(paths.empty() ? "" : ", ").append(path);
      }
    }
  }
  return paths;
}

}  // namespace weft::comm::ucx
