#include "api/comm/boundary.hpp"

#include <array>

#include "base/log.hpp"
#include "comm/founding.hpp"

namespace weft::comm {

abi::Result report(const std::exception_ptr& exception) noexcept {
  // Plain bytes, since static destructors make calls after those of the thread have run.
  constexpr std::size_t most_letters = 1023;
  thread_local std::array<char, most_letters + 1> message;
  thread_local abi::Failure failure;
  const Error error = as_error(exception);
  message.at(std::string_view(error.what()).copy(message.data(), most_letters)) = '\0';
  failure = {error.fault(), error.rank(), message.data()};
  log(LogLevel::error, "{}", error.what());
  return &failure;
}

void close_quietly(std::function<void()> close, const char* entry) noexcept {
  const auto attempt = [&] {
    if (Progress::is_inherited() || are_channels_forsaken()) {
      return;
    }
    if (Progress::is_polling()) {
      core::start_thread("weft-close", [close = std::move(close), entry] {
        close_quietly(close, entry);
      }).detach();
    } else {
      close();
    }
  };
  if (const abi::Result failure = boundary(attempt, entry)) {
    tell_user(failure->message);
  }
}

}  // namespace weft::comm
