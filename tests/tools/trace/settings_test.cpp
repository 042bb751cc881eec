// It is alone in its program, since a process reads its settings once.

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstdlib>

namespace weft::test {
namespace {

TEST(Tracing, LeavesTheSettingsOpenUntilACallNeedsADevice) {
  int version = 0;
  ASSERT_EQ(cudaRuntimeGetVersion(&version), cudaSuccess);
  setenv("WEFT_CPU_DEVICES", "3", /*replace=*/1);
  int devices = 0;
  ASSERT_EQ(cudaGetDeviceCount(&devices), cudaSuccess);
  EXPECT_EQ(devices, 3);
}

}  // namespace
}  // namespace weft::test
