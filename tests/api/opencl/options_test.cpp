// The optional parts of OpenCL C 3.0.

#include <array>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* latest = "-cl-std=CL3.0";

class Options : public OpenCl {
 protected:
  /// Each work-item gives the line of the last REQUIRE that failed, or 0.
  static std::string with_checks(const std::string& body) {
    return "#define REQUIRE(...) if (!(__VA_ARGS__)) failed = __LINE__\n"
           "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
           "kernel void k(global int* out) { int failed = 0;\n#line 1\n" +
           body + "\nout[get_global_linear_id()] = failed; }";
  }

  void check(std::size_t items, std::size_t group, const std::string& body) {
    EXPECT_THAT(output_of(build(with_checks(body), latest), items, group), Each(0));
  }
};

TEST_F(Options, AGenericPointerKnowsItsSpace) {
  check(8, 4, R"(
      local int shared[4];
      int own = 0, i = get_local_id(0);
      int* p = i == 0 ? &own : i == 1 ? (int*)&shared[1] : (int*)&out[get_global_id(0)];
      *p = 5;
      REQUIRE((to_private(p) != 0) == (i == 0) && own == (i == 0 ? 5 : 0));
      REQUIRE((to_local(p) != 0) == (i == 1) && (to_global(p) != 0) == (i > 1));
      if (i != 0) REQUIRE(atomic_fetch_add((atomic_int*)p, 2) == 5 && *p == 7);)");
}

TEST_F(Options, ALocalArgumentIsLocalAsAGenericPointer) {
  const std::string source = R"(
      kernel void k(global int* out, local int* scratch) {
        int* p = scratch + get_local_id(0);
        out[get_global_id(0)] =
            to_local(p) == p && !to_global(p) && get_fence(p) == CLK_LOCAL_MEM_FENCE;
      })";
  cl_kernel kernel = kernel_of(build(source, latest));
  cl_mem out = upload(Ints(8));
  EXPECT_OK(clSetKernelArg(kernel, 1, 4 * sizeof(cl_int), nullptr));
  EXPECT_OK(launch(kernel, 8, 4, out));
  EXPECT_THAT(download(out), Each(1));
}

TEST_F(Options, APointerThatIsDeclaredLocalStaysSoInAnotherGroup) {
  if (!on_cpu()) {
    GTEST_SKIP() << "only on the CPU: on a GPU, all groups have the same local addresses";
  }
  const std::string source = R"(
      local int* global kept;
      kernel void keep(local int* unused, local int* scratch) { kept = scratch; }
      kernel void k(global int* out) { int* p = kept; *out = to_local(p) && !to_global(p); })";
  cl_program program = build(source, latest);
  cl_kernel keep = kernel_of(program, "keep");
  for (const cl_uint index : {0, 1}) EXPECT_OK(clSetKernelArg(keep, index, 1024, nullptr));
  EXPECT_OK(launch(keep, 1, 1));
  EXPECT_THAT(output_of(program, 1), ElementsAre(1));
}

TEST_F(Options, AProgramsVariablesLastFromKernelToKernelAndAreItsOwn) {
  const std::string source = R"(
      global int count = 10;
      kernel void add(void) { atomic_inc(&count); }
      kernel void k(global int* out) { static global int calls; *out = count + 100 * ++calls; })";
  cl_program program = build(source, latest);
  EXPECT_OK(launch(kernel_of(program, "add"), 5, 0));
  EXPECT_THAT(output_of(program, 1), ElementsAre(115));
  EXPECT_THAT(output_of(program, 1), ElementsAre(215));
  EXPECT_THAT(output_of(build(source, latest), 1), ElementsAre(110));
  EXPECT_EQ(query<std::size_t>(clGetProgramBuildInfo, program, device,
                               CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
            8);
}

TEST_F(Options, AWorkGroupCombinesItsValues) {
  check(170, 70, R"(
      int i = get_local_id(0), n = get_local_size(0);
      REQUIRE(work_group_reduce_add(i) == n * (n - 1) / 2);
      REQUIRE(work_group_scan_inclusive_add(1.0f) == i + 1);
      REQUIRE(work_group_scan_exclusive_min(100L - i) == (i == 0 ? LONG_MAX : 101 - i));
      REQUIRE(work_group_broadcast(i * 0.5, 9) == 4.5);
      REQUIRE(work_group_any(i == 20) && !work_group_all(i != 20));)");
}

TEST_F(Options, ASubGroupIsUpTo32WorkItems) {
  check(140, 70, R"(
      int lane = get_sub_group_local_id(), n = get_sub_group_size();
      REQUIRE(get_num_sub_groups() == 3 && n == (get_sub_group_id() == 2 ? 6 : 32));
      REQUIRE(sub_group_reduce_max((short)lane) == n - 1);
      REQUIRE(sub_group_scan_exclusive_add(2) == 2 * lane);
      REQUIRE(all(sub_group_broadcast((long3)(lane, 1, -lane), 5) == (long3)(5, 1, -5)));
      REQUIRE(sub_group_shuffle_xor((half)lane, 1) == (lane ^ 1));
      REQUIRE(sub_group_clustered_reduce_add(lane, 2) == (lane & ~1) + (lane | 1));
      REQUIRE(sub_group_ballot_bit_count((uint4)~0U) == 32);)");
}

TEST_F(Options, ANonUniformFunctionSeesOnlyThoseThatReachIt) {
  check(64, 64, R"(
      int lane = get_sub_group_local_id();
      if (lane % 3 == 1) {
        REQUIRE(sub_group_ballot(lane < 8).x == 0x92);
        REQUIRE(sub_group_non_uniform_scan_inclusive_add(1) == lane / 3 + 1);
        REQUIRE(sub_group_non_uniform_reduce_min(lane) == 1 && sub_group_elect() == (lane == 1));
      })");
}

TEST_F(Options, TheHostIsToldOfSubGroups) {
  const std::array<std::size_t, 2> group{10, 7};
  EXPECT_EQ(query<std::size_t>(clGetKernelSubGroupInfo, kernel_of(build(squares)), device,
                               CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof group, group.data()),
            3);
}

TEST_F(Options, AGridMayEndWithPartialGroups) {
  cl_kernel kernel = kernel_of(build(with_checks(R"(
      for (uint d = 0; d < 3; ++d) {
        size_t items = 5 + 2 * d, side = 2 + d, index = get_global_id(d) - 10 * d;
        REQUIRE(get_global_size(d) == items && get_global_offset(d) == 10 * d);
        REQUIRE(get_enqueued_local_size(d) == side && get_num_groups(d) == 3);
        REQUIRE(get_group_id(d) == index / side && get_local_id(d) == index % side);
        REQUIRE(get_local_size(d) == (get_group_id(d) == 2 ? 1 : side));
      }
      REQUIRE(get_group_id(3) == 0 && get_global_size(3) == 1);)"),
                                     latest));
  cl_mem out = upload(Ints(std::size_t{5} * 7 * 9, -1));
  EXPECT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&out)));
  using Sizes = std::array<std::size_t, 3>;
  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 3, Sizes{0, 10, 20}.data(), Sizes{5, 7, 9}.data(),
                                   Sizes{2, 3, 4}.data(), 0, nullptr, nullptr));
  EXPECT_THAT(download(out), Each(0));
}

TEST_F(Options, SoMayAKernelThatRequiresAShape) {
  cl_program program = build(R"(
      kernel __attribute__((reqd_work_group_size(3, 1, 1))) void k(global int* out) {
        out[get_global_id(0)] = get_local_size(0);
      })",
                             latest);
  EXPECT_THAT(output_of(program, 5, 3), ElementsAre(3, 3, 3, 2, 2));
  EXPECT_EQ(query_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
}

TEST_F(Options, OlderVersionsHaveSubGroupsToo) {
  EXPECT_THAT(output_of(build(R"(
      kernel void k(global int* out) { out[get_global_id(0)] = sub_group_shuffle(sub_group_reduce_add(2), 0); })"),
                        2, 2),
              ElementsAre(4, 4));
}

TEST_F(Options, PartialGroupsAreOnlyForProgramsThatAllowThem) {
  for (const char* options : {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"}) {
    EXPECT_EQ(launch(kernel_of(build(squares, options)), 5, 2, upload(Ints(5))),
              CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_THAT(last_error(), HasSubstr("non-uniform groups"));
  }
}

TEST_F(Options, HalfPrecisionRoundsOnce) {
  check(1, 1, R"(
      volatile half one = 1, tiny = 0x1p-24h;
      REQUIRE(one + 0x1p-11h == 1 && nextafter(one, 2.0h) == 1 + 0x1p-10h);
      REQUIRE(fma(one + 0x1p-5h, one + 0x1p-6h, tiny) == 0x1.0c4p0h);
      REQUIRE(sqrt(4 * one) == 2 && !isnormal(tiny) && isnormal(HALF_MIN * one));
      REQUIRE(convert_half_rtp(2049 * (int)one) == 2050 && convert_half_rtz(1e9f * one) == HALF_MAX);
      REQUIRE(convert_uchar_sat(300 * one) == 255 && all(isless((half2)(one, 3), (half2)2) == (short2)(-1, 0)));
      half whole;
      REQUIRE(fract(-tiny, &whole) < 1 && whole == -1);)");
}

}  // namespace
}  // namespace weft::test
