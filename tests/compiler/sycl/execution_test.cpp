#include <numeric>

#include "compiler/sycl/small_sycl.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A kernel `sycl_K`, in which `i` is the work-item.
std::string kernel_of(const std::string& body, const std::string& parameters = "int* p") {
  return "class K; void host(" + parameters +
         ") { run<K>([=] { const auto i = __weft_global_id(0);\n" + body + "}); }";
}

std::string report_of(const std::string& source) { return built(sycl_request(source)).report; }

std::string code_of(const std::string& source) {
  image::Request request = sycl_request(source);
  request.listing = image::Listing::ir;
  return built(request).listing;
}

// Orders and scopes are numbers here, as they are once preprocessed.
const std::string scopes =
    "int system() { return 0; } int device() { return 1; }\n"
    "int group() { return 2; }\n";

TEST(SyclExecution, ASpinLockRunsOnFibres) {
  EXPECT_THAT(report_of(scopes + kernel_of(R"(
    for (int free = 0; !__scoped_atomic_compare_exchange_n(p, &free, 1, false, 2, 0, device());) {
      free = 0;
    })")),
              HasSubstr("on fibres, because this loop may wait"));
}

TEST(SyclExecution, ALoopThatRetriesASwapDoesNot) {
  EXPECT_THAT(report_of(scopes + kernel_of(R"(
    float seen = *p, next;
    do next = seen * 2;
    while (!__scoped_atomic_compare_exchange(p, &seen, &next, false, 0, 0, device()));)",
                                           "float* p")),
              Not(HasSubstr("fibres")));
}

TEST(SyclExecution, AtomicsAndFencesKeepTheirScopes) {
  const std::string source = scopes + kernel_of(R"(
    __scoped_atomic_fetch_add(p, 1, 0, group());
    __scoped_atomic_fetch_or(p, 1, 2, device());
    __scoped_atomic_fetch_xor(p, 1, 0, system());
    __scoped_atomic_compare_exchange_n(p, p + 1, 1, false, 0, 0, group());
    __scoped_atomic_thread_fence(5, group());
    *p = 1;
    __scoped_atomic_thread_fence(5, device());)");
  EXPECT_THAT(ptx_of(source),
              AllOf(HasSubstr("atom.acquire.gpu.or"), HasSubstr("atom.relaxed.sys.xor"),
                    HasSubstr("atom.relaxed.cta.global.cas"), HasSubstr("fence.sc.cta"),
                    HasSubstr("fence.sc.gpu")));
  EXPECT_THAT(code_of(source), AllOf(HasSubstr("fence syncscope(\"singlethread\") seq_cst"),
                                     HasSubstr("fence seq_cst")));
}

TEST(SyclExecution, WhatTheArchitectureRulesOutTakesNoLocalMemory) {
  const std::string source = R"(
    namespace __weft { inline __attribute__((opencl_local)) int scratch[64]; }
    bool on_gpu() { return __weft_architecture() != 0; })" +
                             kernel_of(R"(
    const bool is_new = on_gpu() && __weft_architecture() >= 80;
    if (is_new) __weft::scratch[i] = 1;
    *p = is_new ? __weft::scratch[*p] : 5;)");
  EXPECT_EQ(built(sycl_request(source)).image.native->kernels.at(0).local_bytes, 0);
  EXPECT_EQ(result_of(sycl_request(source), "sycl_K"), 5);
  EXPECT_THAT(ptx_of(source), HasSubstr("st.shared"));
}

TEST(SyclExecution, IdsIncludeTheOffset) {
  std::vector<int> ids(6);
  BuiltProgram(sycl_request(kernel_of("p[i] = i;")))
      .run("sycl_K", {.groups = {2, 1, 1}, .shape = {2, 1, 1}, .offset = {2, 0, 0}}, {ids.data()});
  EXPECT_THAT(ids, testing::ElementsAre(0, 0, 2, 3, 4, 5));
}

TEST(SyclExecution, HalvesRoundAfterEachOperationOnEveryTarget) {
  const std::string source = kernel_of(R"(
    const _Float16 x = p[i], sum = x + (_Float16)2048;
    p[i] = (double)(sum / (_Float16)2) + (x > (_Float16)9.5 ? 1 : (int)-x);)",
                                       "double* p");
  for (const image::CpuTarget target : runnable_targets()) {
    image::Request request = sycl_request(source);
    request.target = target;
    request.lanes = 8;
    std::vector<double> values(11);
    std::iota(values.begin(), values.end(), 0);
    BuiltProgram(request).run("sycl_K", {.shape = {11, 1, 1}}, {values.data()});
    EXPECT_THAT(values, testing::ElementsAre(1024, 1023, 1023, 1023, 1022, 1021, 1021, 1021, 1020,
                                             1019, 1030));
  }
  for (const auto target : {image::CpuTarget::avx512, image::CpuTarget::neon}) {
    image::Request request = sycl_request(source);
    request.target = target;
    EXPECT_TRUE(built(request).image.native);
  }
  EXPECT_THAT(ptx_of(source), HasSubstr("add.rn.f16"));
}

TEST(SyclExecution, TheClosureIsNeverCopied) {
  const std::string types =
      "struct Table { int at[200]; }; struct Wide { long a[4], b; };"
      "long last(Wide wide) { return wide.b; }";
  for (const char* body : {"p[i] = table.at[p[i]];", "p[i] = last(wide);"}) {
    const std::string source = types + kernel_of(body, "int* p, Table table, Wide wide");
    EXPECT_THAT(code_of(source), AllOf(Not(HasSubstr("memcpy")), HasSubstr("!invariant.load")));
    EXPECT_THAT(ptx_of(source), Not(HasSubstr(".local")));
  }
}

TEST(SyclExecution, TheLoopsOfAHierarchicalKernelFillVectors) {
  const std::string source = R"(
    struct Scale {
      struct Hierarchical;
      void operator()() const { for (long at = 0; at < count; ++at) p[at] *= 3; }
      float* p;
      long count;
    };
    void host(Scale scale) { run(scale); })";
  EXPECT_THAT(code_of(source), HasSubstr("fmul <"));
}

}  // namespace
}  // namespace weft::test
