#include "compiler/sycl/small_sycl.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// The statement is on line 2, in a function that the kernel on line 3 calls.
std::string errors_of_calling(const std::string& declarations, const std::string& statement) {
  return errors_of(declarations + "\nvoid helper(int* p) { " + statement +
                   " }\nvoid host(int* p) { run([=] { helper(p); }); }");
}

auto refuses(const std::string& what) {
  return AllOf(StartsWith("test.cpp:2:"), HasSubstr(what),
               testing::EndsWith("\ntest.cpp:3: note: reached from this kernel\n"));
}

TEST(Restrictions, ExceptionsAreRefused) {
  EXPECT_THAT(errors_of_calling("", "if (*p) throw 1;"),
              refuses("error: device code cannot throw. Report the failure through memory"));
  EXPECT_THAT(errors_of_calling("struct Error { Error(); };", "throw Error();"),
              testing::Not(HasSubstr("does not define")));
  EXPECT_THAT(errors_of_calling("", "if (*p) try { *p = 1; } catch (...) {}"),
              refuses("error: device code cannot have a try block"));
}

TEST(Restrictions, CallsThroughPointersAreRefused) {
  const auto is_refused = refuses("cannot make a virtual call, or call through a pointer");
  EXPECT_THAT(errors_of_calling("struct A { virtual void f(); };", "((A*)p)->f();"), is_refused);
  EXPECT_THAT(errors_of_calling("", "((void (*)())p)();"), is_refused);
}

TEST(Restrictions, VariablesThatAreNotConstantsAreRefused) {
  const auto names = [](const std::string& name) {
    return refuses(name + "', a global or static variable that is not a constant");
  };
  EXPECT_THAT(errors_of_calling("int count;", "*p = count;"), names("'count"));
  EXPECT_THAT(errors_of_calling("", "static int calls; ++calls;"), names("::calls"));
  EXPECT_THAT(errors_of_calling("int f(); const int late = f();", "*p = late;"), names("'late"));
  EXPECT_THAT(errors_of_calling("int a; int* const to[] = {&a};", "*p = *to[*p];"), names("'a"));
  EXPECT_THAT(errors_of_calling("extern const int far;", "*p = far;"),
              refuses("'far', whose value is not in this file"));
}

TEST(Restrictions, ThreadLocalsAndLongDoublesAreRefused) {
  EXPECT_THAT(errors_of_calling("thread_local const int own = 3;", "*p = (&own)[*p];"),
              refuses("which is thread_local"));
  EXPECT_THAT(errors_of_calling("", "*p *= 0.5L;"), HasSubstr("'long double'"));
}

TEST(Restrictions, AllocationIsRefused) {
  EXPECT_THAT(errors_of_calling("", "p = new int;"), refuses("cannot allocate or free memory"));
}

TEST(Restrictions, TypeInformationIsRefused) {
  EXPECT_THAT(errors_of_calling("struct A { virtual ~A(); }; struct B : A {};",
                                "*p = !dynamic_cast<B*>((A*)p);"),
              refuses("cannot use typeid or dynamic_cast"));
}

TEST(Restrictions, AFunctionOfAnotherFileMustBeExternal) {
  EXPECT_THAT(errors_of_calling("int far(int);", "*p = far(1);"),
              refuses("calls 'far(int)', which this file does not define. Define it here, or "
                      "declare it SYCL_EXTERNAL"));
}

TEST(Restrictions, AFaultInALibraryIsShownAtTheProgramsLine) {
  EXPECT_THAT(
      errors_of_calling("# 1 \"lib.h\" 3\nvoid grow() { new int; }\n# 1 \"test.cpp\"\n", "grow();"),
      refuses("cannot allocate"));
}

TEST(Restrictions, TheyHoldForExternalFunctions) {
  EXPECT_THAT(errors_of("[[clang::sycl_external]] void f() { throw 1; }"),
              HasSubstr("test.cpp:1: note: reached from this SYCL_EXTERNAL function"));
}

TEST(Restrictions, HostCodeAndUncalledVirtualFunctionsAreFree) {
  EXPECT_EQ(result_of(sycl_request(R"(
    class K;
    int count;
    struct Base { int x = 7; virtual void f() { throw ++count; } virtual ~Base() {} };
    struct Derived : virtual Base {};
    constexpr int table[] = {5, 6};
    void host(int* p) try {
      __float128 wide = *new long double;
      asm volatile("nop");
      run<K>([=] { Derived d; Base& b = *&d; *p = b.x + table[*p]; });
    } catch (...) {})"),
                      "sycl_K"),
            12);
}

TEST(Captures, ReferencesAndThisAreRefused) {
  EXPECT_THAT(errors_of("void host(int x) { run([&] { x = 1; }); }"),
              StartsWith("test.cpp:1:30: error: a kernel cannot capture 'x' by reference"));
  EXPECT_THAT(errors_of("struct A { int x; void host() { run([=] { x = 1; }); } };"),
              HasSubstr("cannot capture 'this'. Copy the members that it uses"));
  EXPECT_THAT(errors_of("void host(int x) { auto f = [&] { x = 1; }; run([=] { f(); }); }"),
              HasSubstr("cannot capture 'f', since it holds a reference of type 'int &'"));
}

constexpr const char* owner = "struct Owner { Owner(const Owner&); int x; };\n";

TEST(Captures, WhatIsNotDeviceCopyableIsNamed) {
  EXPECT_THAT(errors_of(owner + std::string("struct Pair { Owner both[2]; };\n"
                                            "void host(Pair pair) { run([pair] {}); }")),
              AllOf(StartsWith("test.cpp:3:"),
                    HasSubstr("cannot capture 'pair', since 'Owner' is not device copyable")));
  EXPECT_THAT(errors_of(owner + std::string("struct F : Owner { void operator()() const {} };\n"
                                            "void host(F f) { run(f); }")),
              StartsWith("test.cpp:2:8: error: 'F' cannot be a kernel, since 'Owner' is not"));
  EXPECT_THAT(errors_of("void host(long double x) { run([x] {}); }"),
              HasSubstr("a device has no 'long double'. Use a double"));
}

TEST(Captures, TheProgramMayDeclareATypeDeviceCopyable) {
  const image::Reply reply = built(sycl_request(owner + std::string(R"(
    template <bool b> struct Answer { static constexpr bool value = b; };
    template <> struct sycl::is_device_copyable<Owner> : Answer<true> {};
    struct Pair { Owner both[2]; };
    void host(Pair pair) { run([pair] {}); })")));
  EXPECT_EQ(reply.image.kernels.size(), 1);
}

}  // namespace
}  // namespace weft::test
