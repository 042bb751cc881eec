// OPT: --emit ptx -lineinfo

// With `debug` here, the driver would not optimise.
// CHECK: .target sm_75{{$}}
// CHECK-DAG: .extern .func {{.*}} malloc
// CHECK-DAG: .extern .func free
// CHECK-DAG: .visible .global .align 8 .b8 weft_mailbox[16];

// CHECK-LABEL: .entry services(
// CHECK: .loc 1 [[@LINE+5]]
// CHECK: %clock64
// CHECK: nanosleep.u32
// CHECK: call.uni {{.*}}malloc
extern "C" __global__ void services(volatile long long* out) {
  *out = clock64();
  __nanosleep(100);
  void* memory = malloc(8);
  printf("%p\n", memory);
  free(memory);
}

// CHECK-LABEL: .entry asserts(
// CHECK: call.uni {{.*}}send
// CHECK: trap;
extern "C" __global__ void asserts(int x) { assert(x > 0); }

// CHECK: .file 1 "{{.*}}services.cu"
