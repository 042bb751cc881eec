#pragma once

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <string>

#include "support/eventually.hpp"

namespace weft::test {

/// What the process prints for one signal.
inline std::string dump() {
  const int file = memfd_create("dump", 0);
  const int former = dup(STDERR_FILENO);
  dup2(file, STDERR_FILENO);
  kill(getpid(), SIGUSR2);
  std::string text;
  EXPECT_TRUE(eventually([&] {
    text.resize(1 << 20);
    text.resize(pread(file, text.data(), text.size(), 0));
    return text.ends_with("End of the dump\n");
  }));
  dup2(former, STDERR_FILENO);
  close(former);
  close(file);
  return text;
}

/// The first dump that has `words`, for what another thread is about to do.
inline std::string dump_with(const std::string& words) {
  std::string text;
  EXPECT_TRUE(eventually([&] { return (text = dump()).find(words) != text.npos; })) << text;
  return text;
}

}  // namespace weft::test
