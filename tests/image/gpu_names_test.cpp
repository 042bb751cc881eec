#include "image/gpu_names.hpp"

#include <gmock/gmock.h>

#include "support/expect_error.hpp"

namespace weft::image {
namespace {

using testing::FieldsAre;

TEST(GpuTarget, NamesParseBack) {
  for (const char* name : {"sm_70", "sm_86", "sm_90", "sm_90a"}) {
    EXPECT_EQ(name_of(parse_gpu_target(name)), name);
  }
}

TEST(GpuTarget, AnUnknownNameEarnsTheList) {
  EXPECT_THAT([] { parse_gpu_target("sm_80a"); },
              test::fails_with(Cause::invalid_value, "sm_87, sm_89, sm_90, sm_90a"));
}

TEST(GpuTarget, AnUnknownGpuGetsTheLatestTargetThatRunsOnIt) {
  EXPECT_THAT(nearest_gpu_target({88}), FieldsAre(87, false));
  EXPECT_THAT(nearest_gpu_target({120, true}), FieldsAre(90, false));
  EXPECT_THAT(nearest_gpu_target({90, true}), FieldsAre(90, true));
  EXPECT_THAT([] { nearest_gpu_target({61}); }, test::fails_with(Cause::unsupported, "sm_70"));
}

}  // namespace
}  // namespace weft::image
