#include <gmock/gmock.h>

#include <set>

#include "base/error.hpp"
#include "tools/weftcc/style.hpp"
#include "tools/weftcc/sycl/options.hpp"
#include "tools/weftcc/sycl/parse.hpp"

namespace weft::weftcc::sycl {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// An options file holds its own name.
std::string own_name(const std::string& path) { return path; }

Command parsed(const std::string& line) { return parse(split_words("-fsycl " + line), own_name); }

std::string refusal_of(const std::string& line) {
  try {
    parsed(line);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

bool is_clangs(const char* line) {
  return is_in_clangs_style(split_words(line), split_words(line), own_name);
}

TEST(Debugging, SlowsKernelsOnlyIfNothingAsksForSpeed) {
  for (const char* line : {"-g", "-ggdb3 -O0", "-O2 -g -Xarch_device -O0"}) {
    EXPECT_TRUE(parsed(line).call.is_for_debugger) << line;
  }
  for (const char* line : {"-O2 -g", "-g1", "-gline-tables-only"}) {
    EXPECT_TRUE(parsed(line).call.keeps_lines && !parsed(line).call.is_for_debugger) << line;
  }
  EXPECT_FALSE(parsed("-g -g0").call.keeps_lines);
}

TEST(Style, IsClangsWithTheFlagOrWhereNvccWouldRefusePlainCode) {
  for (const char* line : {"-fsycl a.cpp", "a.o @-fsycl", "-fno-sycl a.cpp", "-Wall -c a.cpp",
                           "-std=gnu++17 a.cpp", "-dumpmachine", "-Xlinker -lib -pthread a.o"}) {
    EXPECT_TRUE(is_clangs(line)) << line;
  }
}

TEST(Style, IsClangsInAllOfCMakesPlainCommands) {
  for (const char* line : {"CMakeCXXCompilerId.cpp", "-O3 -o CMakeFiles/a.dir/a.cpp.o -c a.cpp",
                           "CMakeFiles/a.dir/a.cpp.o -o a -lm"}) {
    EXPECT_TRUE(is_clangs(line)) << line;
  }
}

TEST(Style, StaysNvccsOtherwise) {
  for (const char* line :
       {"", "--version", "-c a.cpp -DA,B", "a.o b.o -o app", "-Wall a.cu", "-Wall -x cu a.cpp",
        "-Wall -arch=sm_80 a.o", "-Xcompiler -fsycl a.cpp", "-dlink CMakeFiles/a.dir/a.cu.o"}) {
    EXPECT_FALSE(is_clangs(line)) << line;
  }
}

TEST(Style, StaysNvccsIfItsVariablesMakeTheLineValid) {
  EXPECT_FALSE(is_in_clangs_style({"-Wall", "a.cpp"}, {"-forward-unknown-opts", "-Wall", "a.cpp"},
                                  own_name));
}

TEST(SyclOptions, LeaveTheRestToClangWithTheirValues) {
  const Command command =
      parsed("-Wall -D A=1,2 -I inc -include a.h -mllvm -x -fopenmp-simd a.cpp");
  EXPECT_THAT(command.flags,
              ElementsAre(Flag{"-Wall"}, Flag{"-D", "A=1,2"}, Flag{"-Iinc"},
                          Flag{"-include", "a.h"}, Flag{"-mllvm", "-x"}, Flag{"-fopenmp-simd"}));
  EXPECT_THAT(command.call.inputs, ElementsAre(Field(&Input::text, "a.cpp")));
}

TEST(SyclOptions, KeepTheLinkersOrderAndEachLanguage) {
  Words seen;
  for (const Input& input :
       parsed("a.c -Wl,-Bstatic -l z -lsycl -x c++ b.c -x none c.o d.hpp").call.inputs) {
    seen.push_back(input.text + ':' + input.language);
  }
  EXPECT_THAT(seen,
              ElementsAre("a.c:c", "-Wl,-Bstatic:", "z:", "b.c:c++", "c.o:", "d.hpp:c++-header"));
}

TEST(SyclOptions, ThatAreHarmlessReachNobody) {
  EXPECT_THAT(parsed("-fsycl-device-code-split=per_kernel -fno-sycl-rdc -flto=thin -sycl-std=2020 "
                     "-fsycl-max-parallel-link-jobs=4 -fsycl-link-huge-device-code")
                  .flags,
              IsEmpty());
}

TEST(SyclOptions, SetTheKernelsArithmetic) {
  EXPECT_TRUE(parsed("-fp-model fast=2").call.has_fast_math);
  EXPECT_FALSE(parsed("-Ofast -fp-model=precise").call.has_fast_math);
  EXPECT_FALSE(parsed("-ffp-model=strict").call.contracts);
  EXPECT_FALSE(parsed("-Xsycl-target-frontend '-O2 -ffp-contract=off'").call.contracts);
  EXPECT_EQ(parsed("-fcuda-flush-denormals-to-zero").call.flushes_denormals, true);
  EXPECT_EQ(parsed("-Xcuda-ptxas --maxrregcount -Xcuda-ptxas 64").call.most_registers, 64U);
}

TEST(SyclTargets, StorePtxOnlyForNvidia) {
  EXPECT_FALSE(parsed("-fsycl-targets=spir64,spir64_x86_64-unknown-unknown,x86_64,native_cpu")
                   .call.stores_ptx);
  EXPECT_TRUE(parsed("-fsycl-targets=nvptx64-nvidia-cuda").call.stores_ptx);
  EXPECT_EQ(parsed("-fsycl-targets=nvidia_gpu_sm_90,nvidia_gpu_sm_80").call.compute_capability(),
            80);
  EXPECT_EQ(parsed("-Xsycl-target-backend --offload-arch=sm_86").call.compute_capability(), 86);
}

TEST(SyclTargets, ThatWeftLacksAreRefusedWithTheChoices) {
  EXPECT_THAT(refusal_of("-fsycl-targets=spir64,amdgcn-amd-amdhsa"),
              AllOf(HasSubstr("'amdgcn-amd-amdhsa' is for AMD's GPUs"),
                    HasSubstr("Choose from spir64, spir64_x86_64")));
  EXPECT_THAT(refusal_of("-Xsycl-target-backend=spir64_gen '-device pvc'"), HasSubstr("Intel's"));
  EXPECT_THAT(refusal_of("-fsycl-targets=spir64_fpga"), HasSubstr("FPGAs"));
  EXPECT_THAT(refusal_of("--offload-arch=gfx90a"), HasSubstr("AMD's"));
  EXPECT_THAT(refusal_of("-fsycl-targets=nvptx64-nvida-cuda"), HasSubstr("is unknown"));
  EXPECT_THAT(refusal_of("-fsycl-targets="), HasSubstr("is unknown"));
  EXPECT_THAT(refusal_of("-fsycl-targets=nvidia_gpu_sm_81"), HasSubstr("not an architecture"));
}

TEST(SyclTargets, WarnOfFlagsForOtherBackEnds) {
  EXPECT_THAT(parsed("-Xs '-march=avx2 -cl-poison'").warnings,
              ElementsAre(HasSubstr("-cl-poison")));
}

TEST(SyclErrors, NameTheFlagAndTheRemedy) {
  EXPECT_THAT(refusal_of("-std=c++14 a.cpp"), HasSubstr("not -std=c++14. Write -std=c++17"));
  EXPECT_EQ(refusal_of("-std=c++14 a.cpp -fno-sycl"), "accepted");
  EXPECT_THAT(refusal_of("-sycl-std=2017"), HasSubstr("Weft has SYCL 2020"));
  EXPECT_THAT(refusal_of("-qmkl=parallel"),
              HasSubstr("'-qmkl=parallel' is not supported. Intel's"));
  EXPECT_THAT(refusal_of("-fsycl-host-compiler=g++"), HasSubstr("Build other files with that"));
  EXPECT_THAT(refusal_of("-fsycl-target=spir64"), HasSubstr("--help lists the options"));
  EXPECT_THAT(refusal_of("a.cu"), HasSubstr("Compile it with weftcc -c"));
  EXPECT_THAT(refusal_of("a.o -static"), HasSubstr("Leave out -static"));
  EXPECT_THAT(refusal_of("-Xsycl-target-backend"), HasSubstr("needs a value"));
}

TEST(SyclOptions, HaveOneRowEachAndAreInTheHelp) {
  std::set<std::string_view> names;
  const std::string help = help_text(usage());
  for (const Option& option : options()) {
    EXPECT_TRUE(names.insert(option.name).second) << option.name;
    if (option.apply == nullptr) EXPECT_THAT(help, HasSubstr(std::string(option.name)));
  }
}

}  // namespace
}  // namespace weft::weftcc::sycl
