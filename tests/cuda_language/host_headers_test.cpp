// What code that is not built by weftcc sees.

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <gtest/gtest.h>
#include <vector_functions.h>

namespace {

TEST(HostHeaders, ShortRealsComputeInPlainCpp) {
  const half2 pair = __float22half2_rn(make_float2(0.1F, 70000));
  EXPECT_EQ(__half_as_ushort(pair.x), 0x2e66);
  EXPECT_EQ(__hisinf(pair.y), 1);
  EXPECT_EQ(__bfloat162float(nv_bfloat16(256) + nv_bfloat16(3)), 260);
}

TEST(HostHeaders, ComplexNumbersComputeInPlainCpp) {
  const cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(-5, 10), make_cuDoubleComplex(1, 2));
  EXPECT_EQ(cuCreal(quotient), 3);
  EXPECT_EQ(cuCimag(quotient), 4);
}

}  // namespace
