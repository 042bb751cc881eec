// OPT: --emit ptx --use_fast_math -prec-sqrt=true

// CHECK: sin.approx.ftz.f32
// CHECK: div.approx.ftz.f32
// CHECK: sqrt.rn.ftz.f32
__global__ void kernel(float* x) { x[0] = sqrtf(sinf(x[1]) / x[2]); }
