// OPT: --emit ptx -fmad=false -prec-div=false -prec-sqrt=false

// CHECK: mul.rn.f32
// CHECK: add.rn.f32
// CHECK: div.full.f32
// CHECK: sqrt.approx.f32
__global__ void kernel(float* x) { x[0] = sqrtf((x[1] * x[2] + x[3]) / x[4]); }
