#include "base/settings.hpp"

#include <gmock/gmock.h>

#include "support/expect_error.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

ParsedSettings parse(std::vector<const char*> environment) {
  environment.push_back(nullptr);
  return parse_settings(environment.data());
}

TEST(Units, SizesTakeBinaryAndDecimalUnits) {
  EXPECT_EQ(parse_size("4096").bytes, 4096);
  EXPECT_EQ(parse_size("64KiB"), kibibytes(64));
  EXPECT_EQ(parse_size("64k"), kibibytes(64));
  EXPECT_EQ(parse_size("1.5 GB").bytes, 1'500'000'000);
  EXPECT_EQ(parse_size("inf"), unlimited_size);
}

TEST(Units, TimesAreInSecondsUnlessTheySayOtherwise) {
  EXPECT_EQ(parse_duration("90"), 90s);
  EXPECT_EQ(parse_duration("250ms"), 250ms);
  EXPECT_EQ(parse_duration("0.5h"), 30min);
  EXPECT_EQ(parse_duration("inf"), unlimited_time);
}

TEST(Units, NonsenseIsRefusedWithExamples) {
  for (const char* text : {"", "KiB", "-1", "nan", "1e30", "3 apples", "1KiB "}) {
    EXPECT_THAT([&] { parse_size(text); }, fails_with(Cause::invalid_value, "64KiB")) << text;
    EXPECT_THAT([&] { parse_duration(text); }, fails_with(Cause::invalid_value, "90s")) << text;
  }
}

TEST(Units, QuantitiesPrintInTheLargestUnitThatTheyFill) {
  EXPECT_EQ(to_string(Size{0}), "0 B");
  EXPECT_EQ(to_string(Size{1023}), "1023 B");
  EXPECT_EQ(to_string(mebibytes(1536)), "1.5 GiB");
  EXPECT_EQ(to_string(Duration(90s)), "1.5 min");
}

TEST(Settings, EachReachesItsField) {
  const auto [config, bad_values, misspelt_names] =
      parse({"WEFT_LOG=debug", "WEFT_DEVICE=cpu", "WEFT_CPU_THREADS=3", "WEFT_CPU_LANES=8",
             "WEFT_CPU_LOCAL_MEMORY=1MiB", "WEFT_CACHE_DIR=/a b=c", "WEFT_CACHE_SIZE=inf",
             "WEFT_BUILD_TIME_LIMIT=2s", "WEFT_COMPILER=/c", "PATH=/bin"});

  EXPECT_THAT(bad_values, IsEmpty());
  EXPECT_THAT(misspelt_names, IsEmpty());
  EXPECT_EQ(config.log, LogLevel::debug);
  EXPECT_EQ(config.device, "cpu");
  EXPECT_EQ(config.cpu_threads, 3);
  EXPECT_EQ(config.cpu_lanes, 8);
  EXPECT_EQ(config.cpu_local_memory, mebibytes(1));
  EXPECT_EQ(config.cache_dir, "/a b=c");
  EXPECT_EQ(config.cache_size, unlimited_size);
  EXPECT_EQ(config.build_time_limit, 2s);
  EXPECT_EQ(config.compiler, "/c");
}

TEST(Settings, ThoseOfCommunicationReachTheirFields) {
  const ParsedSettings parsed = parse({"WEFT_COMM_TRANSPORTS=shm,mpi", "WEFT_COMM_DEADLINE=5s",
                                       "WEFT_COMM_WAIT=sleep", "WEFT_COMM_LANES=3"});

  EXPECT_THAT(parsed.bad_values, IsEmpty());
  EXPECT_EQ(parsed.config.comm_transports, "shm,mpi");
  EXPECT_EQ(parsed.config.comm_deadline, 5s);
  EXPECT_EQ(parsed.config.comm_wait, WaitMode::sleep);
  EXPECT_EQ(parsed.config.comm_lanes, 3);
  EXPECT_THAT(parse({"WEFT_COMM_TRANSPORTS=tcp", "WEFT_COMM_DEADLINE=0", "WEFT_COMM_WAIT=spin",
                     "WEFT_COMM_LANES=65"})
                  .bad_values,
              ElementsAre(HasSubstr("shm, ucx and mpi"), HasSubstr("at least 1ms"),
                          HasSubstr("auto, poll, sleep"), HasSubstr("at most 64")));
}

TEST(Settings, AListOfTransportsAlwaysAllowsOneThatCarriesMessages) {
  const Transports all{.shm = true, .ucx = true, .mpi = true};
  EXPECT_EQ(parse_transports(""), all);
  EXPECT_EQ(parse_transports("shm"), all);
  EXPECT_EQ(parse_transports("mpi"), Transports{.mpi = true});
  EXPECT_EQ(parse_transports("ucx, shm"), (Transports{.shm = true, .ucx = true}));
  for (const char* list : {",", "ucx,", "shm ucx", "shm,auto", " "}) {
    EXPECT_EQ(parse_transports(list), std::nullopt) << list;
  }
}

TEST(Settings, EveryDefaultAsShownAndAutoMeanTheDefault) {
  for (const SettingDescription& setting : describe_settings({})) {
    for (const std::string& value : {setting.default_value, std::string("auto"), std::string()}) {
      const ParsedSettings parsed = parse({fmt::format("{}={}", setting.name, value).c_str()});
      EXPECT_THAT(parsed.bad_values, IsEmpty());
      for (const SettingDescription& after : describe_settings(parsed.config)) {
        EXPECT_EQ(after.value, after.default_value) << setting.name << '=' << value;
      }
    }
  }
}

TEST(Settings, ABadValueKeepsTheDefaultAndListsTheChoices) {
  const ParsedSettings parsed = parse(
      {"WEFT_LOG=loud", "WEFT_CPU_LANES=3", "WEFT_CPU_THREADS=-1", "WEFT_CPU_LOCAL_MEMORY=inf"});

  EXPECT_EQ(parsed.config.cpu_lanes, 0);
  EXPECT_THAT(
      parsed.bad_values,
      ElementsAre("cannot use WEFT_LOG=loud: expected one of off, error, warning, info, "
                  "debug",
                  HasSubstr("1, 2, 4, 8"), HasSubstr("whole number"), HasSubstr("32KiB to 1GiB")));
}

TEST(Settings, AMisspeltNameEarnsAHintAndAForeignOneDoesNot) {
  EXPECT_THAT(
      parse({"WEFT_CPU_TREADS=2", "WEFT_THREADS=2", "WEFT_LOG_LEVEL=info", "WEFT_ROOT=/opt"})
          .misspelt_names,
      ElementsAre("there is no setting WEFT_CPU_TREADS. Did you mean WEFT_CPU_THREADS?",
                  HasSubstr("WEFT_CPU_THREADS?"), HasSubstr("WEFT_LOG?")));
}

}  // namespace
}  // namespace weft
