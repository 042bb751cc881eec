#include "tools/weftcc/parse.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "base/error.hpp"
#include "tools/weftcc/launch_brackets.hpp"
#include "tools/weftcc/options.hpp"

namespace weft::weftcc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Files = std::map<std::string, std::string>;

Invocation parsed(std::string_view line, const Files& files = {}) {
  return parse(split_words(line), [&](const std::string& path) { return files.at(path); });
}

std::string refusal_of(std::string_view line, const Files& files = {}) {
  try {
    parsed(line, files);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

Words texts_of(const std::vector<Input>& inputs) {
  Words texts;
  for (const Input& input : inputs) texts.push_back(input.text);
  return texts;
}

TEST(Options, TakeTheirValuesInEverySpelling) {
  EXPECT_THAT(parsed("-Ia -I b -I=c --include-path d --include-path=e,f -isystem=g").source_flags,
              ElementsAre("-Ia", "-Ib", "-Ic", "-Id", "-Ie", "-If", "-isystemg"));
  EXPECT_THAT(parsed("-O3 -O 2 --optimize=1").host_flags, ElementsAre("-O3", "-O2", "-O1"));
}

TEST(Options, LimitRegistersDirectlyOrThroughTheAssembler) {
  EXPECT_EQ(parsed("-maxrregcount=32").most_registers, 32);
  EXPECT_EQ(parsed("-Xptxas -v,--maxrregcount=40").most_registers, 40);
  EXPECT_EQ(parsed("-Xptxas -maxrregcount,48,-O3").most_registers, 48);
  EXPECT_EQ(parsed("-maxrregcount=32 -maxrregcount=archmax").most_registers, std::nullopt);
}

TEST(Options, ThatBeginLikeALibraryAreNotOne) {
  const Invocation call = parsed("-lineinfo -lto -link -lib -lm -l z");
  EXPECT_THAT(texts_of(call.inputs), ElementsAre("m", "z"));
  EXPECT_EQ(call.goal, Goal::archive);
}

TEST(Options, HaveUniqueNamesWhichTheHelpShows) {
  std::set<std::string> names;
  const std::string help = help_text(usage());
  for (const Option& option : options()) {
    EXPECT_TRUE(names.insert(fmt::format("--{}", option.name)).second) << option.name;
    EXPECT_TRUE(option.short_name.empty() || names.emplace(option.short_name).second);
    if (option.apply == nullptr || !option.help.empty()) {
      EXPECT_THAT(help, HasSubstr(fmt::format("--{}", option.name)));
    }
  }
}

TEST(Options, SlowKernelsForADebuggerOnlyIfNothingAsksForSpeed) {
  for (const char* line : {"-g", "-g -O0", "-G -O3", "-O2 -g -Og"}) {
    EXPECT_TRUE(parsed(line).is_for_debugger) << line;
  }
  for (const char* line : {"-O2 -g", "-g -Xcompiler -O3", "-g -lineinfo", "-lineinfo"}) {
    EXPECT_TRUE(parsed(line).keeps_lines && !parsed(line).is_for_debugger) << line;
  }
  EXPECT_FALSE(parsed("-Xcompiler -g").keeps_lines);
}

TEST(Options, ThatAreWrongAreNamed) {
  EXPECT_THAT(refusal_of("-fPIC"), HasSubstr("unknown option '-fPIC'"));
  EXPECT_THAT(refusal_of("a.cu -o"), HasSubstr("'-o' needs a value"));
  EXPECT_THAT(refusal_of("-rdc=yes"), HasSubstr("takes true|false"));
  EXPECT_THAT(refusal_of("-m32"), HasSubstr("takes 64"));
  EXPECT_THAT(refusal_of("-arch=sm_999"), HasSubstr("'sm_999' is not an architecture"));
  EXPECT_THAT(refusal_of("-gencode code=sm_80"), HasSubstr("names no architecture"));
  EXPECT_THAT(refusal_of("-optix-ir"), HasSubstr("Use -ptx, -cubin or -fatbin"));
  EXPECT_THAT(refusal_of("-maxrregcount=many"), HasSubstr("a number of registers, and not 'many'"));
}

TEST(Options, ThatAreUnknownGoToTheHostOnRequest) {
  const Invocation call =
      parsed("-march=native -Wl,-z,now -forward-unknown-to-host-compiler -Wall");
  EXPECT_THAT(call.host_flags, ElementsAre("-march=native", "-Wall"));
  EXPECT_THAT(texts_of(call.inputs), ElementsAre("-Wl,-z,now"));
}

TEST(Macros, KeepCommasInQuotesAndBracketsAndAfterABackslash) {
  EXPECT_THAT(parsed(R"(-DA=1,B '-DC="x,y"' '-DF(a,b)=a' -DE=a\,b)").source_flags,
              ElementsAre("-DA=1", "-DB", R"(-DC="x,y")", "-DF(a,b)=a", "-DE=a,b"));
}

TEST(HostFlags, AreSplitAtCommasAndSpacesButStayWhole) {
  const Invocation call = parsed(
      R"(-Xcompiler '-Wall -g,-fsanitize=address,undefined,"-DA=b c"' -Xcompiler -Wl,-z,now)");
  EXPECT_THAT(call.host_flags,
              ElementsAre("-Wall", "-g", "-fsanitize=address,undefined", "-DA=b c"));
  EXPECT_THAT(texts_of(call.inputs), ElementsAre("-Wl,-z,now"));
}

TEST(Werror, TakesAKindOrNone) {
  EXPECT_THAT(
      parsed("-Werror all-warnings,reorder -Werror cross-execution-space-call").source_flags,
      ElementsAre("-Werror", "-Werror=reorder"));
  const Invocation bare = parsed("-Werror a.cu");
  EXPECT_THAT(bare.source_flags, ElementsAre("-Werror"));
  EXPECT_THAT(texts_of(bare.inputs), ElementsAre("a.cu"));
}

TEST(Architectures, ComeDownToTheLowestButAtLeast75) {
  const auto capability = [](const char* line) { return parsed(line).compute_capability(); };
  EXPECT_EQ(capability(""), 75U);
  EXPECT_EQ(capability("-arch sm_13"), 75U);
  EXPECT_EQ(capability("-arch=all-major"), 75U);
  EXPECT_EQ(capability("-arch=sm_90a"), 90U);
  EXPECT_EQ(capability("--generate-code=arch=compute_120,code=[compute_120,sm_120] "
                       R"(-gencode 'arch=compute_86,code="sm_86,compute_86"')"),
            86U);
}

TEST(Inputs, HaveTheLanguageOfTheirNameUnlessOneIsGiven) {
  const auto kinds = [](const char* line) {
    std::vector<InputKind> found;
    for (const Input& input : parsed(line).inputs) found.push_back(input.kind);
    return found;
  };
  using enum InputKind;
  EXPECT_THAT(kinds("a.cu b.cc c.c d.o e.so.1"), ElementsAre(cuda, cxx, c, object, object));
  EXPECT_THAT(kinds("a.cpp b.txt -x cu c.o"), ElementsAre(cuda, cuda, object));
}

TEST(OptionsFiles, MayNestAndHaveAByteOrderMarkAndCrlf) {
  const Files files = {{"one", "\xEF\xBB\xBF-I\"a b\" \\\r\n--options-file two\r\n"},
                       {"two", "-DX"}};
  EXPECT_THAT(parsed("-DA -optf one @two -DZ", files).source_flags,
              ElementsAre("-DA", "-Ia b", "-DX", "-DX", "-DZ"));
}

TEST(OptionsFiles, ThatNameThemselvesAreRefused) {
  EXPECT_THAT(refusal_of("@a", {{"a", "@a @a"}}), HasSubstr("Does it name itself?"));
}

TEST(LaunchBrackets, LoseTheirSpaces) {
  EXPECT_EQ(
      close_up_launch_brackets("k << <n >> 1, 1'024 >> > (a); t<int> < < <1, n<a<b>> > > >();"),
      "k <<< n >> 1, 1'024 >>>  (a); t<int> <<<  1, n<a<b>> >>>  ();");
}

TEST(LaunchBrackets, AreNotSoughtInOtherText) {
  const std::string text = R"x(friend S& operator << <T>(S&, A<B<C<T>> >); // << <
      puts("\" << <"); '"'; /* << < */ R"a(" )" << <)a";)x";
  EXPECT_EQ(close_up_launch_brackets(text), text);
}

}  // namespace
}  // namespace weft::weftcc
