// OPT: --emit ptx

// CHECK-LABEL: .entry classic(
// CHECK-NOT: fence
// CHECK: atom.global.add.f32
// CHECK-NOT: fence
// CHECK: atom.shared.inc.u32
// CHECK-NOT: fence
// CHECK: atom.relaxed.sys.global.exch.b32
// CHECK-NEXT: // end
// CHECK-NEXT: ret;
extern "C" __global__ void classic(float* sum) {
  __shared__ unsigned count;
  atomicAdd(sum, 1.0f);
  atomicExch_system(sum, atomicInc(&count, 9));
}

// CHECK-LABEL: .entry ordered(
// CHECK: atom.release.cta.global.add.u32
// CHECK: ld.acquire.gpu.global.b32
// CHECK: st.relaxed.sys.global.b32
// CHECK: fence.sc.cta;
// CHECK: fence.sc.gpu;
// CHECK: fence.sc.sys;
extern "C" __global__ void ordered(int* word) {
  __nv_atomic_sub(word, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  const int seen = __nv_atomic_load_n(word, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_store_n(word, seen + 1, __NV_ATOMIC_RELAXED);
  __threadfence_block();
  word[1] = 1;
  __threadfence();
  word[1] = 2;
  __threadfence_system();
}

__device__ void atomicOwn(char* at) { __atomic_fetch_add(at, 1, __ATOMIC_SEQ_CST); }

// A program's function keeps its order whatever its name, also where that takes a loop.
// CHECK-LABEL: .entry own(
// CHECK: fence.sc.sys;
// CHECK: atom.relaxed.sys.global.cas.b32
// CHECK: fence.acq_rel.sys;
extern "C" __global__ void own(char* byte) { atomicOwn(byte); }

// CHECK-LABEL: .entry compiler_only(
// CHECK-NOT: fence
// CHECK-COUNT-2: st.global.b32
extern "C" __global__ void compiler_only(int* word) {
  *word = 1;
  asm volatile("" ::: "memory");
  *word = 2;
}
