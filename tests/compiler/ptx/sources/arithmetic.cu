// OPT: --emit ptx

// CHECK-LABEL: .entry reals(
// CHECK: fma.rn.f32
// CHECK: mul.rn.f32
// CHECK: add{{(.rn)?}}.f32
// CHECK: div.rn.f32
// CHECK: sqrt.rn.f32
extern "C" __global__ void reals(volatile float* x) {
  const float product = *x * *x;
  *x = product + *x;
  *x = __fmul_rn(*x, *x) + *x;
  *x = *x / *x;
  *x = sqrtf(*x);
}

// CHECK-LABEL: .entry casts(
// CHECK-NOT: setp
// CHECK: cvt.rzi.s32.f32
// CHECK-NOT: setp
// CHECK: cvt.rzi.u32.f32
// CHECK-DAG: cvt.rzi.s64.f64
// CHECK-DAG: setp.{{num|nan}}.f64
extern "C" __global__ void casts(volatile int* out, volatile float* x, long* big, double* wide) {
  *out = static_cast<int>(*x);
  *out = static_cast<unsigned>(*x);
  *big = static_cast<long>(*wide);
}

// CHECK-LABEL: .entry parts(
// CHECK: cvt.rzi.f32.f32
// CHECK: copysign.f32
extern "C" __global__ void parts(float* x) { x[0] = __builtin_modff(x[1], x + 2); }

// CHECK-LABEL: .entry integers(
// CHECK: prmt.b32
// CHECK: dp4a.s32.s32
// CHECK: dp2a.hi.u32.u32
// CHECK: mul.hi.u64
// CHECK: mul.hi.s64
extern "C" __global__ void integers(volatile unsigned* x, volatile long long* wide) {
  *x = __byte_perm(*x, *x, *x);
  *x = __dp4a(static_cast<int>(*x), static_cast<int>(*x), 1);
  *x = __dp2a_hi(*x, *x, 1U);
  *wide = __umul64hi(*wide, *wide);
  *wide = __mul64hi(*wide, *wide);
}

// CHECK-LABEL: .entry widest_integers(
// CHECK-NOT: call
// CHECK: ret;
extern "C" __global__ void widest_integers(__int128* whole, double* real) {
  real[0] = whole[0] / whole[1];
  whole[2] = real[1];
}
