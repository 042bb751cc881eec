// OPT: build --target sm_75 --emit ptx -cl-fp32-correctly-rounded-divide-sqrt -cl-denorms-are-zero

// CHECK: div.rn.ftz.f32
// CHECK: sqrt.rn.ftz.f32
kernel void arithmetic(global float* x) { x[0] = sqrt(x[1] / x[2]); }
