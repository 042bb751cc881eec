#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "compiler/support/built_program.hpp"
#include "support/scratch_folder.hpp"

namespace weft::test {
namespace {

using testing::Contains;
using testing::FieldsAre;
using testing::IsEmpty;

constexpr const char* uses_header =
    "#include \"sub/value.h\"\n"
    "kernel void k(global int* r) { *r = VALUE; }";

int result_of(const image::Request& request) {
  int result = 0;
  BuiltProgram(request).run("k", {}, {&result});
  return result;
}

void write_header(const ScratchFolder& folder, const std::string& text) {
  std::filesystem::create_directory(folder / "sub");
  replace_file(folder / "sub/value.h", text);
}

TEST(Dependencies, ASourceWithoutIncludesHasNone) {
  const image::Reply reply = compile(request_for("kernel void k() {}"));
  EXPECT_THAT(reply.dependencies, IsEmpty());
  EXPECT_TRUE(reply.cacheable);
}

TEST(Dependencies, EveryPlaceThatWasSearchedIsListed) {
  const ScratchFolder folder;
  write_header(folder, "#define VALUE 1");
  const image::Reply reply = compile(request_for(
      uses_header, fmt::format("-I \"{}\" -I\"{}\"", folder / "absent", folder.path())));
  EXPECT_EQ(reply.log, "");
  EXPECT_THAT(reply.dependencies,
              Contains(FieldsAre(folder / "sub/value.h", content_hash("#define VALUE 1"))));
  EXPECT_THAT(reply.dependencies, Contains(FieldsAre(folder / "absent/sub/value.h", std::nullopt)));
}

TEST(Dependencies, AskingWhetherAHeaderExistsCounts) {
  const ScratchFolder folder;
  write_header(folder, "");
  const image::Reply reply =
      compile(request_for("#if __has_include(<sub/value.h>) && __has_include(<no.h>)\n#endif",
                          fmt::format("-I '{}'", folder.path())));
  EXPECT_THAT(reply.dependencies, Contains(FieldsAre(folder / "sub/value.h", content_hash(""))));
  EXPECT_THAT(reply.dependencies, Contains(FieldsAre(folder / "no.h", std::nullopt)));
}

TEST(Dependencies, ReadingTheClockForbidsCaching) {
  EXPECT_FALSE(compile(request_for("constant char when[] = __TIME__;")).cacheable);
  EXPECT_TRUE(compile(request_for("// __TIME__")).cacheable);
}

TEST(Headers, OneBesideTheSourceIsFound) {
  const ScratchFolder folder;
  write_header(folder, "\xEF\xBB\xBF#define VALUE 1\r\n");
  image::Request request = request_for(uses_header);
  request.source->name = folder / "main.cl";
  EXPECT_EQ(result_of(request), 1);
}

TEST(Headers, TheFirstEmbeddedOneWinsOverTheDisk) {
  const ScratchFolder folder;
  write_header(folder, "#define VALUE 1");
  image::Request request = request_for(uses_header, fmt::format("-I '{}'", folder.path()));
  request.source->name = folder / "main.cl";
  request.headers = {{"sub/value.h", "#include <two.h>\n#define VALUE TWO"},
                     {"sub/value.h", "#define VALUE 3"},
                     {"two.h", "#define TWO 2"}};
  EXPECT_EQ(result_of(request), 2);
}

}  // namespace
}  // namespace weft::test
