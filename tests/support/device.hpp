#pragma once

#include <gtest/gtest.h>

namespace weft::test {

/// Whether the default device, on which the device suite runs, is the CPU.
bool on_cpu();

/// The devices of the default's kind, which are those that CUDA shows.
int device_count();

/// Another device than the first if there is one, so that a test can do without it.
inline int last_device() { return device_count() - 1; }

}  // namespace weft::test

#define WEFT_ONLY_ON_CPU(why) \
  if (!on_cpu()) GTEST_SKIP() << "only on the CPU: " << (why)

#define WEFT_NEEDS_TWO_DEVICES() \
  if (device_count() < 2) GTEST_SKIP() << "it takes two devices of a kind"
