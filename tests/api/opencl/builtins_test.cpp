// The built-ins that each kind of device does in its own way.

#include <array>
#include <climits>
#include <numeric>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

class BuiltIns : public OpenCl {
 protected:
  std::string printed_by(const std::string& body, std::size_t items = 1) {
    cl_kernel kernel = kernel_of(build("kernel void k() { " + body + "; }"));
    testing::internal::CaptureStdout();
    launch(kernel, items, 0);
    clFinish(queue);
    return testing::internal::GetCapturedStdout();
  }
};

TEST_F(BuiltIns, WorkItemFunctionsDescribeTheLaunch) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global int* out) {
      if (get_global_id(0) != 105 || get_global_id(1) != 204) return;
      const int values[] = {get_work_dim(), get_global_size(0), get_global_size(3),
                            get_local_id(0), get_group_id(1), get_num_groups(1),
                            get_global_offset(1), get_enqueued_local_size(1),
                            get_global_linear_id(), get_local_linear_id(), get_local_size(*out)};
      for (int i = 0; i < 11; ++i) out[i] = values[i];
    })",
                                     "-cl-std=CL3.0"));
  cl_mem out = upload(Ints(11, 1));
  clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&out));
  constexpr std::array<std::size_t, 2> offset{100, 200};
  constexpr std::array<std::size_t, 2> size{8, 15};
  constexpr std::array<std::size_t, 2> shape{4, 3};

  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 2, offset.data(), size.data(), shape.data(), 0,
                                   nullptr, nullptr));

  EXPECT_THAT(download(out), ElementsAre(2, 8, 1, 1, 1, 5, 200, 3, (4 * 8) + 5, (1 * 4) + 1, 3));
}

TEST_F(BuiltIns, AtomicsOfVersion1CombineEveryWorkItem) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global int* narrow, global ulong* wide) {
      const int i = get_global_id(0);
      local int count;
      count = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (atomic_inc(&count) == 63) atomic_dec(narrow);
      atomic_add(narrow + 1, i);
      atomic_min(narrow + 2, 5 - i);
      atomic_max((global uint*)narrow + 3, (uint)(5 - i));
      atomic_or(narrow + 4, 1 << i % 8);
      atomic_and(narrow + 5, ~(1 << i % 4));
      atom_add(wide, 1ul << 33);
      if (atom_cmpxchg(wide + 1, 0ul, 7ul) == 0) atomic_sub(narrow + 6, 9);
    })"));
  cl_mem narrow = upload({0, 0, 0, 0, 0, -1, 0});
  cl_mem wide = upload(Ints(4));

  EXPECT_OK(launch(kernel, 4096, 64, narrow, wide));

  EXPECT_THAT(download(narrow), ElementsAre(-64, 4095 * 2048, -4090, -1, 255, -16, -9));
  EXPECT_THAT(download<std::uint64_t>(wide), ElementsAre(std::uint64_t{4096} << 33, 7));
}

TEST_F(BuiltIns, AtomicsOfVersion3CombineEveryWorkItem) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global atomic_int* counts, global atomic_float* sum) {
      atomic_fetch_add_explicit(counts, 2, memory_order_relaxed, memory_scope_device);
      if (!atomic_flag_test_and_set((global atomic_flag*)counts + 1))
        atomic_fetch_sub(counts + 2, 1);
      float seen = atomic_load(sum);
      while (!atomic_compare_exchange_weak(sum, &seen, seen + 0.5f)) {}
      atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    })",
                                     "-cl-std=CL3.0"));
  cl_mem counts = upload(Ints(3));
  cl_mem sum = upload({0});

  EXPECT_OK(launch(kernel, 512, 64, counts, sum));

  EXPECT_THAT(download(counts), ElementsAre(1024, 1, -1));
  EXPECT_THAT(download<float>(sum), ElementsAre(256));
}

TEST_F(BuiltIns, AGroupSeesAnAsynchronousCopyAfterWaiting) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global int* in, global int* out) {
      local int tile[6];
      event_t copy = async_work_group_strided_copy(tile, in, 6, 2, 0);
      wait_group_events(1, &copy);
      out[get_local_id(0)] = tile[5 - get_local_id(0)];
    })"));
  Ints in(12);
  std::iota(in.begin(), in.end(), 0);
  cl_mem out = upload(Ints(4));

  EXPECT_OK(launch(kernel, 4, 4, upload(in), out));

  EXPECT_THAT(download(out), ElementsAre(10, 8, 6, 4));
}

TEST_F(BuiltIns, IntegerFunctionsReachTheEndsOfTheirTypes) {
  cl_kernel kernel = kernel_of(build(R"(
    constant int table[] = {5, 6};
    kernel void k(global int* out, constant int* in) {
      const int zero = in[0], most = in[1], least = -most - 1;
      const int values[] = {clz(zero), clz((uchar)(zero + 1)), popcount((long)least),
                            add_sat(most, 1), sub_sat(least, 1), mul_hi(most, 8),
                            mul_hi((ulong)(zero - 1), 3ul), rotate(least, 33), hadd(most, most),
                            mad24(zero - 2, 3, 1), abs_diff(least, most), 1 << zero + 33,
                            table[zero + 1], select(1, 2, zero)};
      for (int i = 0; i < 14; ++i) out[i] = values[i];
    })"));
  cl_mem out = upload(Ints(14));

  EXPECT_OK(launch(kernel, 1, 0, out, upload({0, INT_MAX})));

  EXPECT_THAT(download(out),
              ElementsAre(32, 7, 33, INT_MAX, INT_MIN, 3, 2, 1, INT_MAX, -5, -1, 2, 6, 1));
}

TEST_F(BuiltIns, LengthsAndDirectionsSurviveExtremeScales) {
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global float4* out, float scale) {
      const float3 v = (float3)(3, 0, -4) * scale;
      *out = (float4)(normalize(v), length(v));
    })"));
  cl_mem out = upload(Ints(4));
  for (const float scale : {1.0F, 0x1p125F, 0x1p-70F, 0x1p-149F}) {
    EXPECT_OK(launch(kernel, 1, 0, out, scale));
    EXPECT_THAT(download<float>(out),
                testing::Pointwise(testing::FloatEq(), {0.6F, 0.0F, -0.8F, 5 * scale}));
  }
}

TEST_F(BuiltIns, ScalarsPrintAsInC) {
  EXPECT_EQ(printed_by(R"(printf("%d|%5u|%-4x|%+ld|%hhd|%c|%.2s|%08.3f|%g|%e|100%%\n",
                                 -1, 7u, 255, 1L << 40, 255, 'a', "text", 3.14159f, 0.5, 1e10))"),
            "-1|    7|ff  |+1099511627776|-1|a|te|0003.142|0.5|1.000000e+10|100%\n");
}

TEST_F(BuiltIns, VectorsPrintWithCommas) {
  EXPECT_EQ(printed_by(R"(printf("%2.1v3hlf %#v2hhx %v2hd %v2lg\n", (float3)(1, 2, 3),
                                 (uchar2)(250, 1), (short2)(-1, 2), (double2)(0.25, 4)))"),
            "1.0,2.0,3.0 0xfa,0x1 -1,2 0.25,4\n");
}

TEST_F(BuiltIns, EachWorkItemPrintsItsOwnValues) {
  EXPECT_THAT(printed_by(R"(int i = get_global_id(0); if (i % 30 == 0) printf("%d", i / 30))", 128),
              testing::UnorderedElementsAre('0', '1', '2', '3', '4'));
}

}  // namespace
}  // namespace weft::test
