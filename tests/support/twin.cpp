#include "support/twin.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace weft::test {
namespace {

/// Holds the message, with two hexadecimal digits for each byte.
constexpr const char* variable = "TEST_TWIN_MESSAGE";

}  // namespace

bool is_twin() { return std::getenv(variable) != nullptr; }

void read_message_to_twin(std::span<std::byte> message) {
  const std::string digits = std::getenv(variable);
  for (std::size_t at = 0; at < message.size(); ++at) {
    message[at] = static_cast<std::byte>(std::stoi(digits.substr(2 * at, 2), nullptr, 16));
  }
}

void Twin::start(std::span<const std::byte> message) {
  std::string setting = fmt::format("{}=", variable);
  for (const std::byte byte : message) setting += fmt::format("{:02x}", std::to_integer<int>(byte));
  std::vector<char*> environment{setting.data()};
  for (char** each = environ; *each != nullptr; ++each) environment.push_back(*each);
  environment.push_back(nullptr);

  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::string program = "/proc/self/exe";
  std::string filter = fmt::format("--gtest_filter={}.{}", test.test_suite_name(), test.name());
  std::string brief = "--gtest_brief=1";
  const std::array<char*, 4> arguments{program.data(), filter.data(), brief.data(), nullptr};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
  EXPECT_EQ(posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(),
                        environment.data()),
            0);
  posix_spawn_file_actions_destroy(&actions);
}

testing::AssertionResult Twin::passes() const {
  int status = -1;
  if (waitpid(process_, &status, 0) == process_ && status == 0) return testing::AssertionSuccess();
  std::istringstream printed(read_file(fmt::format("/proc/self/fd/{}", fileno(output_.get()))));
  testing::AssertionResult failure = testing::AssertionFailure();
  failure << "the twin ended with wait status " << status;
  for (std::string line; std::getline(printed, line);) failure << "\n| " << line;
  return failure;
}

}  // namespace weft::test
