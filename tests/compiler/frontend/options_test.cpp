#include "compiler/frontend/options.hpp"

#include <gmock/gmock.h>

#include "support/expect_error.hpp"

namespace weft::frontend {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Options, QuotesAndBackslashesKeepSpacesInAWord) {
  EXPECT_THAT(split_words(" -I \"my folder\"\t-I'a b'\r\n-Ic\\ d -DTEXT=\\\"hi\\\" ''"),
              ElementsAre("-I", "my folder", "-Ia b", "-Ic d", "-DTEXT=\"hi\"", ""));
}

TEST(Options, ApostrophesInsideAValueAreText) {
  EXPECT_THAT(split_words("-DC='a' -I /o'b -I /o'b"),
              ElementsAre("-DC='a'", "-I", "/o'b", "-I", "/o'b"));
}

TEST(Options, ALoneApostropheOrBackslashIsText) {
  EXPECT_THAT(split_words("-I/home/o'neil -Ia\\b"), ElementsAre("-I/home/o'neil", "-Ia\\b"));
}

TEST(Options, AValueMayBeJoinedOrSeparate) {
  EXPECT_THAT(parse_options("-DA=1 -D B -I -x").clang_arguments,
              ElementsAre("-D", "A=1", "-D", "B", "-I", "-x"));
}

TEST(Options, ABadOptionIsNamed) {
  for (const auto& [text, words] : {std::pair{"-w -cl-fast", "unknown option '-cl-fast'"},
                                    {"-Xclang -load", "unknown option '-Xclang'"},
                                    {"-w -I", "'-I' needs a value"},
                                    {"-cl-nv-maxrregcount=", "needs a number of registers"},
                                    {"-cl-std=CL4.0", "CL1.0, CL1.1, CL1.2, CL3.0"},
                                    {"-enable-link-options", "needs '-create-library'"}}) {
    EXPECT_THAT([&] { parse_options(text); }, fails_with(Cause::invalid_value, words));
  }
}

TEST(Options, Version2IsCompiledAs3WithAWarning) {
  const Options options = parse_options("-cl-std=CL2.0");
  EXPECT_EQ(options.standard, "CL3.0");
  EXPECT_THAT(options.warnings, HasSubstr("2.0 is not supported"));
  EXPECT_EQ(parse_options("-cl-std=CL2.0 -w").warnings, "");
}

}  // namespace
}  // namespace weft::frontend
