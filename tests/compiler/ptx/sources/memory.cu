// OPT: --emit ptx -maxrregcount=64

// CHECK-DAG: .visible .global .align 4 .u32 weft_variable_0 = 5;
// CHECK-DAG: .visible .const .align 4 .b8 weft_variable_1[8]
// CHECK-DAG: .visible .global .align 8 .u64 weft_variable_2;
// CHECK-NOT: weft_mailbox
__device__ int plain = 5;
__constant__ int fixed[2];
__managed__ int managed = 7;

// CHECK-LABEL: .entry variables()
// CHECK: .maxnreg 64
// CHECK-DAG: ld.global.nc.b64 {{.*}}, [weft_variable_2];
// CHECK-DAG: ld.const.b32 {{.*}}, [weft_variable_1+4];
extern "C" __global__ void variables() { managed = plain + fixed[1]; }

// CHECK-LABEL: .entry caches(
// CHECK: ld.global.nc.v{{4.b32|2.b64}}
// CHECK: ld.volatile.global.v{{4.b32|2.b64}}
extern "C" __global__ void caches(const float4* x, float4* y) {
  y[threadIdx.x] = __ldg(x + 64);
  y[1] = __ldcg(x + 65);
}

struct Pointers {
  int* to;
};

// CHECK-LABEL: .entry redirects(
// CHECK: cvta.shared.u64
// CHECK: st.b32
extern "C" __global__ void redirects(Pointers given) {
  __shared__ int near;
  if (threadIdx.x == 0) given.to = &near;
  __syncthreads();
  *given.to = 1;
}

// A null pointer would not survive a trip through shared memory's addresses.
// CHECK-LABEL: .entry may_be_null(
// CHECK-NOT: cvta.to.shared
// CHECK: ret;
extern "C" __global__ void may_be_null(int* choices, int** out) {
  extern __shared__ int near[];
  int* found = nullptr;
  for (int i = 0; i < choices[0]; ++i) {
    if (found != nullptr) *found = i;
    if (choices[i] != 0) found = near + i;
  }
  *out = found;
}

// CHECK-LABEL: .entry polls(
// CHECK: ld.relaxed.gpu.global.b32
extern "C" __global__ void polls(const int* __restrict__ flag) {
  while (__nv_atomic_load_n(flag, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE) == 0) {
  }
}

// CHECK-LABEL: .entry bounded(
// CHECK-NOT: .maxnreg
// CHECK: .maxntid 128
// CHECK-NEXT: .minnctapersm 4
// CHECK-NEXT: {
extern "C" __global__ void __launch_bounds__(128, 4) bounded() {}

// CHECK-LABEL: .entry limited(
// CHECK: .maxnreg 40
extern "C" __global__ void __maxnreg__(40) limited() {}

// CHECK-LABEL: .entry keeps_array_in_registers(
// CHECK-NOT: .local
// CHECK: ret;
extern "C" __global__ void keeps_array_in_registers(float* x, int trips) {
  float sums[8][8] = {};
  for (int trip = 0; trip < trips; ++trip) {
    for (int i = 0; i < 8; ++i) {
      for (int j = 0; j < 8; ++j) sums[i][j] += x[trip + i] / x[trip * j];
    }
  }
  for (int i = 0; i < 64; ++i) x[i] = sums[i / 8][i % 8];
}
