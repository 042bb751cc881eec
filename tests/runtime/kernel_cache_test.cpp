#include "runtime/kernel_cache.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <filesystem>

#include "base/hash.hpp"
#include "support/expect_error.hpp"
#include "support/scratch_folder.hpp"

namespace weft::runtime {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string key(int number) { return content_hash(std::to_string(number)); }

/// Its entry takes 8 KiB.
image::Reply reply(int number) {
  return {.log = std::to_string(number), .image = {.ir = std::string(6000, 'x')}};
}

class Cache : public testing::Test {
 public:
  [[nodiscard]] KernelCache limited_to(Size size) const {
    return KernelCache({.cache_dir = root / "deep/down", .cache_size = size});
  }
  [[nodiscard]] fs::path entry(int number) const {
    return cache.path() + '/' + key(number) + ".entry";
  }
  void store(int number) const { cache.store(key(number), reply(number)); }
  [[nodiscard]] bool holds(int number) const { return cache.find(key(number)).has_value(); }

  test::ScratchFolder root;
  KernelCache cache = limited_to(kibibytes(80));
};

TEST_F(Cache, NeverOutgrowsItsLimit) {
  for (int number = 0; number < 50; ++number) {
    store(number);
    EXPECT_LE(cache.usage().size, kibibytes(80));
  }
  EXPECT_GE(cache.usage().entries, 8);
}

TEST_F(Cache, EvictsWhatWasUsedLongestAgo) {
  for (int number = 0; number < 10; ++number) {
    store(number);
    fs::last_write_time(entry(number), fs::file_time_type::clock::now() - (100 - number) * 1h);
  }
  ASSERT_TRUE(holds(0));

  store(10);

  EXPECT_TRUE(holds(0));
  EXPECT_FALSE(holds(1));
  EXPECT_TRUE(holds(9));
  EXPECT_TRUE(holds(10));
}

TEST_F(Cache, ScansItsFolderOnlyWhenTheTallyIsFullOrLost) {
  store(0);
  replace_file(entry(99), std::string(100'000, 'x'));

  store(1);
  EXPECT_TRUE(fs::exists(entry(99)));

  fs::remove(cache.path() + "/tally");
  store(2);
  EXPECT_FALSE(fs::exists(entry(99)));
}

TEST_F(Cache, AnEntryLargerThanTheLimitEvictsNothing) {
  store(0);
  cache.store(key(1), {.listing = std::string(100'000, 'x')});

  EXPECT_TRUE(holds(0));
  EXPECT_FALSE(holds(1));
}

TEST_F(Cache, ALimitOfZeroTurnsItOff) {
  limited_to({0}).store(key(0), reply(0));
  EXPECT_TRUE(fs::is_empty(root.path()));

  store(0);
  EXPECT_FALSE(limited_to({0}).find(key(0)));
}

TEST_F(Cache, IsPrivateWhateverTheUmask) {
  const mode_t before = umask(0);
  store(0);
  umask(before);

  ASSERT_TRUE(holds(0));
  for (const auto& file : fs::recursive_directory_iterator(root.path())) {
    EXPECT_EQ(file.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << file.path();
  }
}

TEST_F(Cache, LoadsNothingThatOthersCouldHaveWritten) {
  store(0);
  store(1);

  fs::permissions(entry(0), fs::perms::group_write, fs::perm_options::add);
  EXPECT_FALSE(holds(0));
  EXPECT_TRUE(holds(1));

  fs::permissions(cache.path(), fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(holds(1));
  EXPECT_THAT([&] { return cache.usage(); },
              test::fails_with(Cause::system, "another user can write to"));
}

TEST_F(Cache, AnEntryUnderAnotherNameOrAFifoIsAMiss) {
  store(0);
  fs::rename(entry(0), entry(1));
  ASSERT_EQ(mkfifo(entry(0).c_str(), 0600), 0);

  EXPECT_FALSE(holds(0));
  EXPECT_FALSE(holds(1));
}

TEST_F(Cache, CodeAndSourcesShareTheLimit) {
  for (int number = 0; number < 20; ++number) {
    cache.write(key(number) + ".so", std::string(6000, 'x'));
    cache.write(key(number) + ".source/program.cl", std::string(6000, 'y'));
    EXPECT_LE(cache.usage().size, kibibytes(80));
  }
  EXPECT_GE(cache.usage().size, kibibytes(40));

  cache.clear();

  EXPECT_TRUE(fs::is_empty(cache.path()));
}

TEST_F(Cache, ClearingSparesFilesThatAreNotItsOwn) {
  store(0);
  replace_file(cache.path() + "/notes.txt", "mine");

  cache.clear();

  EXPECT_EQ(cache.usage().entries, 0);
  EXPECT_EQ(read_file(cache.path() + "/notes.txt"), "mine");
}

TEST_F(Cache, ManyProcessesGetTheRightEntryOrNone) {
  constexpr int processes = 8;
  const auto hammer = [&](int seed) {
    int hits = 0;
    for (int step = 0; step < 200; ++step) {
      const int number = step * (2 * seed + 1) % 16;
      store(number);
      const auto found = cache.find(key(number));
      hits += found ? 1 : 0;
      if (found && found->log != std::to_string(number)) {
        return false;
      }
    }
    return hits > 0;
  };
  for (int seed = 0; seed < processes; ++seed) {
    if (fork() == 0) {
      std::_Exit(hammer(seed) ? 0 : 1);
    }
  }

  for (int done = 0; done < processes; ++done) {
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
  }
  EXPECT_LE(cache.usage().size, kibibytes(80 + (8 * processes)));
}

}  // namespace
}  // namespace weft::runtime
