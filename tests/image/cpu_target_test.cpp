#include "image/cpu_target.hpp"

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "support/expect_error.hpp"

namespace weft::image {
namespace {

TEST(CpuTarget, NamesParseBack) {
  for (const CpuTarget target :
       {CpuTarget::sse2, CpuTarget::sse4, CpuTarget::avx2, CpuTarget::avx512, CpuTarget::neon,
        CpuTarget::sve256, CpuTarget::sve512}) {
    EXPECT_EQ(parse_cpu_target(name_of(target)), target);
  }
}

TEST(CpuTarget, AnUnknownNameEarnsTheList) {
  EXPECT_THAT([] { parse_cpu_target("znver3"); },
              test::fails_with(Cause::invalid_value, "sse2, sse4, avx2, avx512, neon"));
}

TEST(CpuTarget, TheHostRunsWhatLinuxSaysThatItCan) {
  const std::string flags = read_file("/proc/cpuinfo");
  const auto has = [&](const char* flag) { return flags.find(flag) != std::string::npos; };

  EXPECT_TRUE(host_can_run(host_cpu_target()));
  EXPECT_EQ(host_can_run(CpuTarget::sse2), has(" sse2"));
  EXPECT_EQ(host_can_run(CpuTarget::avx2), has(" avx2") && has(" fma") && has(" bmi2"));
  EXPECT_EQ(host_can_run(CpuTarget::avx512), has(" avx512vl") && has(" avx512bw"));
  EXPECT_EQ(host_can_run(CpuTarget::neon), has(" asimd"));
}

}  // namespace
}  // namespace weft::image
