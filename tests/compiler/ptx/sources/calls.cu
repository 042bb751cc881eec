// OPT: --emit ptx

struct Wide {
  unsigned words[9];
};

// CHECK-LABEL: .func {{.*}} recurse(
// CHECK-NEXT: .param .b64 recurse_param_0,
// CHECK: call.uni {{.*}}recurse
extern "C" __device__ unsigned recurse(Wide wide, int depth) {
  return depth > 0 ? recurse(wide, depth - 1) * recurse(wide, depth - 2) : wide.words[-depth];
}

struct Shape {
  __device__ virtual unsigned measure(Wide wide) const = 0;
};

// CHECK-LABEL: .entry calls(
// CHECK: .callprototype (.param .b32 _) _ (.param .b64 _, .param .b64 _);
extern "C" __global__ void calls(unsigned* out, const Shape* shape, Wide wide) {
  *out = recurse(wide, shape->measure(wide));
}
