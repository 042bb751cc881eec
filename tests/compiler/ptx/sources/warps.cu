// OPT: --emit ptx -arch=sm_80
#include <cooperative_groups.h>

// CHECK-LABEL: .entry shuffles(
// CHECK-NOT: %laneid
// CHECK: shfl.sync.idx.b32 {{.*}}, 3, 6175, -1;
// CHECK: shfl.sync.up.b32 {{.*}}, 1, 4096, 65535;
// CHECK: shfl.sync.down.b32 {{.*}}, 2, 31, -1;
// CHECK-COUNT-2: shfl.sync.bfly.b32 {{.*}}, 4, 31, -1;
extern "C" __global__ void shuffles(volatile int* x, double* wide) {
  *x = __shfl_sync(~0U, *x, 3, 8);
  *x = __shfl_up_sync(0xffff, *x, 1, 16);
  *x = __shfl_down_sync(~0U, *x, 2);
  *wide = __shfl_xor_sync(~0U, *wide, 4);
}

// CHECK-LABEL: .entry votes(
// CHECK: activemask.b32
// CHECK: vote.sync.ballot.b32
// CHECK: vote.sync.any.pred
// CHECK: vote.sync.all.pred
// CHECK: vote.sync.uni.pred
// CHECK: match.any.sync.b32
// CHECK: redux.sync.min.s32
// CHECK: redux.sync.max.u32
// CHECK: bar.warp.sync 15;
// CHECK: bar.red.popc.u32
extern "C" __global__ void votes(volatile int* x) {
  *x = __ballot_sync(__activemask(), *x);
  *x = __any_sync(~0U, *x);
  *x = __all_sync(~0U, *x);
  *x = __uni_sync(~0U, *x);
  *x = __match_any_sync(~0U, *x);
  *x = __reduce_min_sync(~0U, *x);
  *x = __reduce_max_sync(~0U, static_cast<unsigned>(*x));
  __syncwarp(15);
  *x = __syncthreads_count(*x);
}

// CHECK-LABEL: .entry block()
// CHECK: barrier.sync 0;
// CHECK-NEXT: ret;
extern "C" __global__ void block() { cooperative_groups::this_thread_block().sync(); }

// CHECK-LABEL: .entry grid(
// CHECK-NEXT: .param .align 8 .b8 grid_param_0[208]
// CHECK: ld.param.b64 {{.*}}, [grid_param_0+96];
// CHECK-DAG: trap;
// CHECK-DAG: atom.acq_rel.gpu.global.add.u64
// CHECK-DAG: ld.acquire.gpu.global.u64
extern "C" __global__ void grid() { cooperative_groups::this_grid().sync(); }
