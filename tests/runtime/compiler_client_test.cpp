#include "runtime/compiler_client.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "support/scratch_folder.hpp"

namespace weft::runtime {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using image::Reply;
using image::Request;
using image::Verdict;
using testing::AllOf;
using testing::ExitedWithCode;
using testing::Field;
using testing::HasSubstr;

auto failed_saying(const char* words) {
  return AllOf(Field(&Reply::verdict, Verdict::failed), Field(&Reply::log, HasSubstr(words)));
}

/// `order` tells the fake compiler what to do.
Request request(const char* order, const std::string& text = "source") {
  return {.source = image::SourceFile{"test.cl", text}, .options = order};
}

class Client : public testing::Test {
 public:
  [[nodiscard]] Reply compile(const Request& request) const {
    return CompilerClient(config).compile(request);
  }

  /// Whether `change` makes the compiler run again.
  bool rebuilds_after(const Request& request, const auto& change) const {
    const Reply first = compile(request);
    change();
    return compile(request).listing != first.listing;
  }

  void use_script(const std::string& body) {
    config.compiler = folder / "compiler";
    replace_file(config.compiler, "#!/bin/sh\n" + body, 0700);
  }

  test::ScratchFolder folder;
  Config config{.cache_dir = folder / "cache", .build_time_limit = 60s, .compiler = FAKE_COMPILER};
};

TEST_F(Client, CarriesMoreThanAPipeHolds) {
  const std::string text(3'000'000, 'x');

  EXPECT_TRUE(compile(request("", text)).image.ir == text);
}

TEST_F(Client, RunsSeveralCompilersAtOnce) {
  const test::ScratchFolder room;
  const auto meet = [&] {
    EXPECT_EQ(compile(request("meet", room.path())).verdict, Verdict::built);
  };
  const std::jthread other(meet);
  meet();
}

TEST_F(Client, ACrashIsAFailedBuildWithTheCompilersLastWords) {
  EXPECT_THAT(compile(request("crash")),
              AllOf(failed_saying("compiler crashed (Aborted)"), failed_saying("last words")));
}

TEST_F(Client, AHangIsStoppedAtTheTimeLimit) {
  config.build_time_limit = 200ms;

  for (const char* order : {"hang", "close and hang"}) {
    EXPECT_THAT(compile(request(order)),
                failed_saying("time limit of 200 ms. Set WEFT_BUILD_TIME_LIMIT"));
  }
}

TEST_F(Client, AMissingOrUnusableCompilerIsNamed) {
  config.compiler = folder / "absent";
  EXPECT_THAT(compile(request("")), failed_saying("/absent': No such file"));

  replace_file(config.compiler, "not a program");
  EXPECT_THAT(compile(request("")), failed_saying("/absent': Permission denied"));
}

TEST_F(Client, ACompilerThatReadsNothingAndSaysNonsenseFailsTheBuild) {
  use_script("echo nonsense; exit 3");

  EXPECT_THAT(compile(request("", std::string(1'000'000, 'x'))), failed_saying("status 3"));
}

TEST_F(Client, LeavesNoDescriptorOrChildBehind) {
  config.build_time_limit = 200ms;
  const auto descriptors = [] {
    return std::distance(fs::directory_iterator("/proc/self/fd"), {});
  };
  const auto before = descriptors();

  for (const char* order : {"", "", "crash", "hang"}) {
    std::ignore = compile(request(order));
  }

  EXPECT_EQ(descriptors(), before);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST_F(Client, ForcesTheLanesOfTheSetting) {
  EXPECT_EQ(compile(request("")).report, "0");
  config.cpu_lanes = 4;
  EXPECT_EQ(compile(request("")).report, "4");
}

/// Each of these changes its process for good, so it runs in a child.
class UnusualApplicationDeathTest : public Client {
 public:
  void expect_builds_after(const auto& change) {
    const auto build = [&] {
      change();
      const Reply reply = compile(request("inheritance"));
      const bool crash_is_told =
          testing::Value(compile(request("crash")), failed_saying("crashed"));
      std::fputs(reply.log.c_str(), stderr);
      std::_Exit(reply.verdict == Verdict::built && reply.log.empty() && crash_is_told ? 0 : 1);
    };
    EXPECT_EXIT(build(), ExitedWithCode(0), "");
  }
};

TEST_F(UnusualApplicationDeathTest, IgnoresSigchld) {
  expect_builds_after([] { std::signal(SIGCHLD, SIG_IGN); });
}

TEST_F(UnusualApplicationDeathTest, ReapsEveryChildItself) {
  expect_builds_after([] { std::signal(SIGCHLD, [](int) { waitpid(-1, nullptr, WNOHANG); }); });
}

TEST_F(UnusualApplicationDeathTest, HasClosedItsStandardStreams) {
  expect_builds_after([] { close_range(0, 2, 0); });
}

TEST_F(UnusualApplicationDeathTest, PreloadsALibraryBlocksSignalsAndHoldsFilesOpen) {
  expect_builds_after([] {
    setenv("LD_PRELOAD", "libasan.so.8", 1);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    dup2(STDERR_FILENO, 50);
  });
}

using Caching = Client;

TEST_F(Caching, AHitKeepsTheLogAndStartsNoProcess) {
  config.compiler = folder / "compiler";
  fs::copy_file(FAKE_COMPILER, config.compiler);
  const Reply first = compile(request(""));
  fs::permissions(config.compiler, fs::perms::owner_read);

  const Reply second = compile(request(""));

  EXPECT_EQ(second.listing, first.listing);
  EXPECT_EQ(second.log, "warning: a fake");
}

TEST_F(Caching, EveryPartOfTheRequestIsInTheKey) {
  std::vector<Request> requests(8, request(""));
  requests[0].source->text += ' ';
  requests[1].source->name += ' ';
  requests[2].options = "-w";
  requests[3].headers.push_back({"a.h", ""});
  requests[4].inputs.emplace_back();
  requests[5].stage = image::Stage::object;
  requests[6].target = image::CpuTarget::avx2;
  requests[7].lanes = 2;
  const Reply plain = compile(request(""));

  for (const Request& changed : requests) {
    EXPECT_NE(compile(changed).listing, plain.listing);
  }
}

TEST_F(Caching, AnotherCompilerRebuilds) {
  use_script("exec '" FAKE_COMPILER "' # release 1");

  EXPECT_FALSE(rebuilds_after(request(""), [] {}));
  EXPECT_TRUE(
      rebuilds_after(request(""), [&] { use_script("exec '" FAKE_COMPILER "' # release 2"); }));
}

TEST_F(Caching, AHeaderThatAppearsChangesOrGoesRebuilds) {
  const std::string header = folder / "a.h";
  const Request including = request("include", header);

  EXPECT_FALSE(rebuilds_after(including, [] {}));
  EXPECT_TRUE(rebuilds_after(including, [&] { replace_file(header, "1"); }));
  EXPECT_FALSE(rebuilds_after(including, [&] { replace_file(header, "1"); }));
  EXPECT_TRUE(rebuilds_after(including, [&] { replace_file(header, "2"); }));
  EXPECT_TRUE(rebuilds_after(including, [&] { fs::remove(header); }));
}

TEST_F(Caching, ARelativeHeaderFollowsTheWorkingDirectory) {
  const test::ScratchFolder elsewhere;
  replace_file(folder / "a.h", "1");
  replace_file(elsewhere / "a.h", "2");
  const fs::path start = fs::current_path();
  fs::current_path(folder.path());

  EXPECT_TRUE(
      rebuilds_after(request("include", "a.h"), [&] { fs::current_path(elsewhere.path()); }));
  fs::current_path(start);
}

TEST_F(Caching, FailuresAndProgramsThatReadTheClockAreNotKept) {
  EXPECT_TRUE(rebuilds_after(request("fail"), [] {}));
  EXPECT_TRUE(rebuilds_after(request("clock"), [] {}));
}

TEST_F(Caching, ADamagedEntryIsRebuiltAndMended) {
  EXPECT_TRUE(rebuilds_after(request(""), [&] {
    for (const auto& file : fs::directory_iterator(KernelCache(config).path())) {
      fs::resize_file(file, file.file_size() - 1);
    }
  }));
  EXPECT_FALSE(rebuilds_after(request(""), [] {}));
}

TEST_F(Caching, ACacheThatCannotExistOnlyCostsTime) {
  for (const char* place : {"/proc/weft", "/dev/null/weft"}) {
    config.cache_dir = place;
    EXPECT_EQ(compile(request("")).verdict, Verdict::built);
    EXPECT_TRUE(rebuilds_after(request(""), [] {}));
  }
}

}  // namespace
}  // namespace weft::runtime
