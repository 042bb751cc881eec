#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <span>

namespace weft::test {

/// The running test, started again in a fresh process. A forked child would not do, since it cannot
/// use a GPU.
class Twin {
 public:
  /// `message` is a plain value, which the twin finds with `message_to_twin`.
  template <class Message>
  explicit Twin(const Message& message) {
    start(std::as_bytes(std::span(&message, 1)));
  }
  Twin(const Twin&) = delete;
  Twin& operator=(const Twin&) = delete;

  /// Waits for its end. A failure holds what it printed.
  [[nodiscard]] testing::AssertionResult passes() const;

 private:
  void start(std::span<const std::byte> message);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{std::tmpfile(), std::fclose};
  pid_t process_ = -1;
};

bool is_twin();

void read_message_to_twin(std::span<std::byte> message);

/// Nothing in the process that started the twin.
template <class Message>
std::optional<Message> message_to_twin() {
  if (!is_twin()) return std::nullopt;
  Message message{};
  read_message_to_twin(std::as_writable_bytes(std::span(&message, 1)));
  return message;
}

}  // namespace weft::test

/// The rest of the test runs in a twin. A fault in a kernel loses a GPU for the whole process.
#define WEFT_IN_OWN_PROCESS()                  \
  if (!weft::test::is_twin()) {                \
    EXPECT_TRUE(weft::test::Twin(0).passes()); \
    return;                                    \
  }
