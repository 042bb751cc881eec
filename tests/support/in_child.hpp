#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#if defined(__SANITIZE_THREAD__)
#define WEFT_UNDER_TSAN true
#elif defined(__has_feature)
#define WEFT_UNDER_TSAN __has_feature(thread_sanitizer)
#else
#define WEFT_UNDER_TSAN false
#endif

#define WEFT_SKIP_FORK_UNDER_TSAN() \
  if (WEFT_UNDER_TSAN) GTEST_SKIP() << "TSan does not let a forked child start threads"

namespace weft::test {

/// Runs `body` in a forked child, and returns whether all its expectations held there.
template <class Body>
bool passes_in_child(Body body) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    body();
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace weft::test
