// OPT: build --target sm_75 --emit ptx -cl-fast-relaxed-math

// CHECK-COUNT-2: sin.approx
kernel void arithmetic(global float2* x) { *x = sin(*x); }
