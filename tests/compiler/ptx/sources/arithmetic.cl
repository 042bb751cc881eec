// OPT: build --target sm_75 --emit ptx

// Products fuse only within an expression, and floats have the errors that OpenCL C allows.
// CHECK: fma.rn.f32
// CHECK: mul.rn.f32
// CHECK: add.rn.f32
// CHECK: div.full.f32
// CHECK: sqrt.approx.f32
// CHECK: div.rn.f64
kernel void arithmetic(volatile global float* x, volatile global double* wide) {
  *x = *x * *x + *x;
  const float product = *x * *x;
  *x = product + *x;
  *x = *x / *x;
  *x = sqrt(*x);
  *wide = *wide / *wide;
}
