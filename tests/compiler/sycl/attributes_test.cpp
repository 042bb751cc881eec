#include "compiler/frontend/sycl/attributes.hpp"

#include <gtest/gtest.h>

namespace weft::frontend::sycl {
namespace {

/// With `@` for the annotation of `device_has(a)`.
std::string rewritten(std::string_view source) {
  std::string text = annotate_attributes(source);
  const std::string annotation = R"( [[clang::annotate("weft.device_has",a)]])";
  if (const auto at = text.find(annotation); at != std::string::npos) {
    text.replace(at, annotation.size(), "@");
  }
  return text;
}

TEST(Attributes, OneOnATypeMovesBeforeTheParameters) {
  EXPECT_EQ(rewritten("[=](id<f(1)> i) [[sycl::device_has(a)]] {}"), "[=]@(id<f(1)> i) [[]] {}");
  EXPECT_EQ(rewritten("void operator()() const & noexcept(b) [[x]] [[sycl::device_has(a)]];"),
            "void operator()@() const & noexcept(b) [[x]] [[]];");
}

TEST(Attributes, OneOnADeclarationStays) {
  EXPECT_EQ(rewritten("}[[sycl::device_has(a)]] void f();"), "}@[[]] void f();");
  EXPECT_EQ(rewritten("[=][[sycl::device_has(a)]]() {}"), "[=]@[[]]() {}");
  EXPECT_EQ(rewritten("void operator()[[sycl::device_has(a)]]()"), "void operator()@[[]]()");
  EXPECT_EQ(rewritten("requires(b)[[sycl::device_has(a)]] void f()"), "requires(b)@[[]] void f()");
}

TEST(Attributes, OthersInTheListStay) {
  EXPECT_EQ(rewritten("()[[gnu::hot, intel::device_has(a), my::device_has(b)]]"),
            "@()[[gnu::hot, , my::device_has(b)]]");
  EXPECT_EQ(rewritten("()[[using sycl: device_has(a)]]"), "@()[[using sycl: ]]");
}

TEST(Attributes, LinesAndTheirMarkersStay) {
  EXPECT_EQ(rewritten("(\n)[[sycl::device_has(\n# 7 \"b.h\"\nb::c\n)]]"),
            " [[clang::annotate(\"weft.device_has\", b::c)]](\n)[[\n# 7 \"b.h\"\n\n]]");
}

TEST(Attributes, LiteralsAreNotRead) {
  for (const char* source :
       {R"("\" [[sycl::device_has(a)]]")", R"text(R"x(" [[sycl::device_has(a)]] )")x")text"}) {
    EXPECT_EQ(rewritten(source), source);
  }
  EXPECT_EQ(rewritten("(1'0, '(')[[sycl::device_has(a)]]"), "@(1'0, '(')[[]]");
}

}  // namespace
}  // namespace weft::frontend::sycl
