// A driver from before the oldest that Weft can use.

#include "devices/nvidia/driver.hpp"

using weft::nvidia::Result;

extern "C" Result cuDriverGetVersion(int* version) {  // NOLINT(readability-identifier-naming)
  *version = 11040;
  return Result::success;
}
