// OPT: build --target sm_75 --emit ptx -cl-nv-maxrregcount=48

// CHECK: .version 8.1
// CHECK-NEXT: .target sm_75
// CHECK: .extern .shared .align 128 .b8 weft_dynamic[];

// CHECK-LABEL: .entry kinds(
// CHECK-NEXT: .param .u64 .ptr .global {{.*}} kinds_param_0,
// CHECK-NEXT: .param .u64 .ptr .global {{.*}} kinds_param_1,
// CHECK-NEXT: .param .u64 kinds_param_2,
// CHECK-NEXT: .param .u8 kinds_param_3,
// CHECK-NEXT: .param .align 16 .b8 kinds_param_4[16]{{$}}
// CHECK: .maxnreg 48
// CHECK-DAG: ld.global.nc.b32
// CHECK-DAG: mov.b32 {{.*}}, weft_dynamic
// CHECK: st.shared.b32
kernel void kinds(global int* out, constant int* table, local int* tile, char small, int3 three) {
  tile[get_local_id(0)] = table[small] + three.z;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = tile[1];
}

// CHECK-LABEL: .entry fixed(
// CHECK: .reqntid 8, 4, 1
// CHECK-NOT: %ntid
// CHECK: st.global.b32 {{.*}}, 32;
kernel __attribute__((reqd_work_group_size(8, 4, 1))) void fixed(global int* out) {
  *out = get_local_size(0) * get_local_size(1);
}

// Another work-item may write `shared` during the barrier, but nothing writes `in`.
// CHECK-LABEL: .entry restricted(
// CHECK: ld.global.nc.b32
// CHECK: bar.sync 0;
// CHECK: ld.global.b32
kernel void restricted(global int* restrict shared, const global int* restrict in) {
  shared[0] = in[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  shared[1] = shared[0];
}

typedef struct {
  int items[16];
} Table;

// CHECK-LABEL: .entry indexes_structure(
// CHECK-NOT: .local
// CHECK: ret;
kernel void indexes_structure(global int* out, Table table) { *out = table.items[*out]; }

// ptxas has its own use for this name.
// CHECK-LABEL: .entry weft_renamed_{{[0-9]+}}()
kernel void WARP_SZ(void) {}
