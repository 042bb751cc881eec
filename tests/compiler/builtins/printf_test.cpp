#include <gmock/gmock.h>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

std::string printed_by(const std::string& arguments) {
  return BuiltProgram(request_for("kernel void k() { printf(" + arguments + "); }"))
      .run("k", {}, {});
}

TEST(Printf, ScalarsPrintAsInC) {
  EXPECT_EQ(printed_by(R"("%d|%5u|%-4x|%+ld|%hhd|%c|%.2s|%08.3f|%g|%e|100%%\n",
                          -1, 7u, 255, 1L << 40, 255, 'a', "text", 3.14159f, 0.5, 1e10)"),
            "-1|    7|ff  |+1099511627776|-1|a|te|0003.142|0.5|1.000000e+10|100%\n");
}

TEST(Printf, VectorElementsAreSeparatedByCommas) {
  EXPECT_EQ(printed_by(R"("%2.1v3hlf %#v2hhx %v2hd %v2lu %v2lg", (float3)(1, 2, 3),
                          (uchar2)(250, 1), (short2)(-1, 2), (ulong2)(-1, 0), (double2)(0.25, 4))"),
            "1.0,2.0,3.0 0xfa,0x1 -1,2 18446744073709551615,0 0.25,4");
}

TEST(Printf, AWidthCanBeAnArgument) { EXPECT_EQ(printed_by(R"("%*.*f", 6, 1, 2.0)"), "   2.0"); }

TEST(Printf, AConversionWithoutASuitableArgumentIsPrintedAsWritten) {
  EXPECT_EQ(printed_by(R"("%s %f %v4hld %n %d %d %", 5, 6, (int2)0, 0, 7)"),
            "%s %f %v4hld %n 7 %d %");
}

TEST(Printf, EachWorkItemPrintsItsOwnValues) {
  const BuiltProgram program(request_for(
      R"(kernel void k() { int i = get_global_id(0); if (i % 5 == 0) printf("%d ", i); })"));
  EXPECT_EQ(program.run("k", row_of(16), {}), "0 5 10 15 ");
}

}  // namespace
}  // namespace weft::test
