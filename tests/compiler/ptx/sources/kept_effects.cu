// OPT: --emit ptx
// What LLVM, left to itself, would drop or change.

template <int count>
struct Block {
  int words[count];
};

// CHECK-LABEL: .entry copies_between_spaces(
// CHECK-COUNT-32: st.global.b32
extern "C" __global__ void copies_between_spaces(Block<32>** from, Block<32>* to) {
  const Block<32> copy = **from;
  *to = copy;
}

// CHECK-LABEL: .entry copies_far_more(
// CHECK: st.global.b32
extern "C" __global__ void copies_far_more(Block<500>** from, Block<500>* to) {
  const Block<500> copy = **from;
  *to = copy;
}

// CHECK-LABEL: .entry divides_by_zero(
// CHECK: st.global.b32 {{.*}}, 7;
extern "C" __global__ void divides_by_zero(int* out, int a, int b) {
  out[0] = a / b;
  if (b == 0) out[1] = 7;
}

// CHECK-LABEL: .entry reads_and_then_clears(
// CHECK: ld.global.b32 [[OLD:%r[0-9]+]]
// CHECK: st.global.b32 {{.*}}, 0;
// CHECK: st.global.b32 {{.*}}, [[OLD]];
extern "C" __global__ void reads_and_then_clears(int* x, int* out, unsigned count) {
  const int old = __ldg(x + threadIdx.x);
  x[threadIdx.x] = 0;
  if (threadIdx.x < count) out[threadIdx.x] = old;
}

// CHECK-LABEL: .entry marks_with_a_number(
// CHECK-NOT: cvta.to.shared
// CHECK: ret;
extern "C" __global__ void marks_with_a_number(int** out, unsigned count) {
  __shared__ int near[32];
  *out = threadIdx.x < count ? near + threadIdx.x : reinterpret_cast<int*>(-1);
}

static __device__ int sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  int total = 0;
  while (count-- > 0) total += __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return total;
}

// CHECK-LABEL: .entry passes_any_number(
// CHECK: st.global.b32
extern "C" __global__ void passes_any_number(int* out) { out[0] = sum(out[1], 1, 2, 3); }
