#include "base/file.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <thread>

#include "base/hash.hpp"
#include "support/expect_error.hpp"
#include "support/scratch_folder.hpp"

namespace weft {
namespace {

using test::fails_with;
using test::ScratchFolder;

TEST(File, ReplacingLeavesTheNewContentsAndNothingElse) {
  const ScratchFolder folder;
  replace_file(folder / "a", "the old contents");
  replace_file(folder / "a", std::string("n\0w", 3));

  EXPECT_EQ(read_file(folder / "a"), std::string("n\0w", 3));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(File, AFailedReplacementLeavesNoDraft) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "a");

  EXPECT_THAT([&] { replace_file(folder / "a", "x"); },
              fails_with(Cause::system, "/a': Is a directory"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(File, AnErrorNamesTheFileAndTheReason) {
  EXPECT_THAT([] { read_file("/no/such"); },
              fails_with(Cause::system, "cannot read '/no/such': No such file or directory"));
}

TEST(File, AHugeFileIsRefusedUnread) {
  const Descriptor file = memory_file("huge");
  ASSERT_EQ(ftruncate(file.get(), off_t{3} << 30), 0);

  EXPECT_THAT([&] { read_all(file.get(), "huge"); }, fails_with(Cause::system, "than 2 GiB"));
}

TEST(File, APipeIsReadToItsEnd) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string sent(300'000, 'x');
  const std::jthread writer([&] { write_all(Descriptor(ends[1]).get(), sent, "pipe"); });

  EXPECT_EQ(read_all(Descriptor(ends[0]).get(), "pipe"), sent);
}

TEST(Hash, IsTheXxh3ThatStoredFilesHold) {
  EXPECT_EQ(checksum(""), 0x2d06800538d394c2);
  EXPECT_EQ(content_hash(""), "99aa06d3014798d86001c324468d497f");
}

}  // namespace
}  // namespace weft
