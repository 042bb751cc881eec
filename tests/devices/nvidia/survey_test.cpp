#include "devices/nvidia/simulated_gpu.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void expect_no_gpu(const nvidia::Survey& survey, const char* reason) {
  EXPECT_THAT(survey.devices, IsEmpty());
  EXPECT_THAT(survey.remarks, ElementsAre(HasSubstr(reason)));
}

TEST(GpuSurvey, SaysThatThereIsNoDriver) {
  expect_no_gpu(nvidia::find_gpus("libno-such-driver.so.1"), "NVIDIA's driver is not installed");
}

TEST(GpuSurvey, SaysThatTheDriverIsOld) {
  expect_no_gpu(nvidia::find_gpus(OLD_DRIVER), "of CUDA 11.4, and Weft needs 12.1 or later");
}

TEST(GpuSurvey, SaysThatTheGpuIsOld) {
  Simulation& simulation = Simulation::start();
  simulation.capability = 61;
  expect_no_gpu(nvidia::find_gpus(simulation.driver), "is sm_61, and Weft needs sm_70 or later");
}

TEST(GpuSurvey, ANewerGpuGetsTheNewestPtxButNoneThatIsSpecific) {
  Simulation& simulation = Simulation::start();
  simulation.capability = 120;
  const nvidia::Survey survey = nvidia::find_gpus(simulation.driver);
  const core::Device& device = *survey.devices.at(0);

  EXPECT_EQ(device.description().architecture, "sm_90");
  EXPECT_TRUE(device.can_load({.gpu = {{image::gpu_abi_version, {90}}}}));
  EXPECT_FALSE(device.can_load({.gpu = {{image::gpu_abi_version, {90, true}}}}));
  EXPECT_FALSE(device.can_load({.gpu = {{image::gpu_abi_version + 1, {90}}}}));
}

}  // namespace
}  // namespace weft::test
