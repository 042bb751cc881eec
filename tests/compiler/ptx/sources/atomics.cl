// OPT: build --target sm_90 --emit ptx -cl-std=CL3.0

// CHECK-LABEL: .entry of_version_1(
// CHECK-NOT: fence
// CHECK: atom.global.add.u32
// CHECK-NEXT: atom.relaxed.gpu.global.cas.b32
// CHECK-NEXT: ret;
kernel void of_version_1(global int* word) {
  atomic_inc(word);
  atomic_cmpxchg(word + 1, 2, 3);
}

// CHECK-LABEL: .entry ordered(
// CHECK: fence.sc.gpu;
// CHECK: atom.acq_rel.gpu.global.or.b32
// CHECK-NOT: fence
// CHECK: atom.release.cta.shared.max.s32
// CHECK-NOT: fence
// CHECK: ld.acquire.sys.global.b32
// CHECK: st.relaxed.gpu.global.b32
// CHECK: atom.acq_rel.gpu.global.cas.b32
kernel void ordered(global atomic_int* word, local atomic_int* near) {
  atomic_fetch_or(word, 1);
  atomic_fetch_max_explicit(near, 2, memory_order_release, memory_scope_work_group);
  int seen = atomic_load_explicit(word, memory_order_acquire, memory_scope_all_devices);
  atomic_store_explicit(word, seen + 1, memory_order_relaxed);
  atomic_compare_exchange_strong_explicit(word, &seen, 3, memory_order_release,
                                          memory_order_acquire);
}

// CHECK-LABEL: .entry order_not_known(
// CHECK: fence.sc.sys;
// CHECK: atom.acq_rel.sys.shared.add.u32
kernel void order_not_known(local atomic_int* near, int order, int scope) {
  atomic_fetch_add_explicit(near, 2, order, scope);
}

// CHECK-LABEL: .entry fences(
// CHECK: fence.acq_rel.cta;
// CHECK: fence.acq_rel.gpu;
// CHECK: fence.sc.sys;
// CHECK: fence.acq_rel.gpu;
// CHECK-NEXT: bar.sync 0;
// CHECK-NEXT: fence.acq_rel.gpu;
kernel void fences(volatile global int* out) {
  mem_fence(CLK_LOCAL_MEM_FENCE);
  *out = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *out = 2;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_all_devices);
  *out = 3;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
}
