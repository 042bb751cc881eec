// OPT: --emit ptx -arch=sm_90 -ftz=true
#include <mma.h>

// CHECK-LABEL: .entry halves(
// CHECK: cvt.rn.f16.f32
// CHECK: add.rn.f16 %
// CHECK: fma.rn.f16x2
// CHECK: max.NaN.f16x2
// CHECK: atom.add.noftz.f16x2
extern "C" __global__ void halves(half* one, half2* two, float x) {
  one[0] = half(x) + one[1];
  atomicAdd(two, __hmax2_nan(__hfma2(two[1], two[2], two[3]), two[4]));
}

// CHECK-LABEL: .entry brains(
// CHECK: cvt.rn.bf16.f32
// CHECK: mov.b16 c, 0x8000; fma.rn.bf16 %
// CHECK: mov.b32 c, 0xbf80bf80; fma.rn.bf16x2
// CHECK: atom.add.noftz.bf16x2
extern "C" __global__ void brains(nv_bfloat16* one, nv_bfloat162* two, float x) {
  one[0] = nv_bfloat16(x) * one[1];
  atomicAdd(two, two[1] - two[2]);
}

namespace wmma = nvcuda::wmma;

template <int m, int n, int k, class Element, class Stored, class Sum>
__device__ void multiply(const Stored* operands, Sum* out) {
  wmma::fragment<wmma::matrix_a, m, n, k, Element, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, m, n, k, Element, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
  wmma::load_matrix_sync(a, operands, 32);
  wmma::load_matrix_sync(b, operands + 1024, 32);
  wmma::fill_fragment(sum, 1);
  wmma::mma_sync(sum, a, b, sum);
  wmma::store_matrix_sync(out, sum, 32, wmma::mem_row_major);
}

// CHECK-LABEL: .entry matrices(
// CHECK-NOT: {{shfl|\.shared|\.local}}
// CHECK-COUNT-2: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
// CHECK-COUNT-4: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// CHECK-COUNT-2: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32
// CHECK-COUNT-2: mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32
// CHECK-COUNT-4: mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32
// CHECK: mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64
extern "C" __global__ void matrices(void* in, float* reals, int* integers, double* wide) {
  multiply<16, 16, 16, half>(static_cast<half*>(in), reals);
  multiply<8, 32, 16, nv_bfloat16>(static_cast<nv_bfloat16*>(in), reals);
  multiply<16, 16, 8, wmma::precision::tf32>(static_cast<float*>(in), reals);
  multiply<32, 8, 16, signed char>(static_cast<signed char*>(in), integers);
  multiply<8, 32, 16, unsigned char>(static_cast<unsigned char*>(in), integers);
  multiply<8, 8, 4, double>(static_cast<double*>(in), wide);
}
