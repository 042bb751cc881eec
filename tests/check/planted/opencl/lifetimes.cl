// Memory that is released, never written, or the host's.

kernel void released_argument(global int* out) { out[get_global_id(0)] = 1; }

typedef struct {
  global const int* values;
} View;

kernel void keep_pointer(global View* view, global const int* values) { view->values = values; }

kernel void pointer_kept_past_release(global const View* view, global int* out) {
  // FAULT pointer_kept_past_release: use_after_free count=32 of='160 bytes'
  const int value = view->values[get_global_id(0)];
  out[get_global_id(0)] = value;
}

kernel void host_pointer_in_struct(global const View* view, global int* out) {
  // FAULT host_pointer_in_struct: device_access_to_host count=32
  const int value = view->values[get_global_id(0)];
  out[get_global_id(0)] = value;
}

kernel void input_never_written(global const int* in, global int* out) {
  // FAULT input_never_written: uninitialised count=32 of='160 bytes'
  out[get_global_id(0)] = in[get_global_id(0)] + 1;
}

kernel void fill_interior(global int* cells, int first) {
  if (get_global_id(0) >= first) cells[get_global_id(0)] = 1;
}

kernel void boundary_never_set(global const int* cells, global int* out) {
  const int i = get_global_id(0);
  // FAULT boundary_never_set: uninitialised count=1 item=0 of='132 bytes'
  out[i] = cells[i] + cells[i + 1];
}

kernel void unset_scalar_in_vector(global const int* cells, global int4* out) {
  // FAULT unset_scalar_in_vector: uninitialised count=1 item=0 of='32 bytes'
  out[get_global_id(0)] = (int4)(cells[get_global_id(0)]);
}

kernel void local_bins_not_cleared(global int* out, int bug) {
  local int bins[32];
  const int t = get_local_id(0);
  if (!bug) bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT local_bins_not_cleared: uninitialised count=32 of=bins
  atomic_add(&bins[31 - t], t);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[t] = bins[t];
}

kernel void local_left_by_first_group(global int* out, local int* scale, int bug) {
  if ((bug ? get_global_id(0) : get_local_id(0)) == 0) *scale = 3;
  barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT local_left_by_first_group: uninitialised count=96 of='4 bytes'
  out[get_global_id(0)] = *scale * get_global_id(0);
}

typedef struct {
  char tag;
  long key;
  int3 position;
} Padded;

kernel void padding_is_copied(global Padded* records, global int* out) {
  local Padded staged[32];
  const int t = get_local_id(0);
  staged[t].tag = 1;
  staged[t].key = t;
  staged[t].position = (int3)(1, 2, 3);
  barrier(CLK_LOCAL_MEM_FENCE);
  records[t] = staged[31 - t];
  const Padded record = records[t];
  out[t] = record.tag + record.key + record.position.z;
}

kernel void vectors_written_by_component(global int4* vectors, global int* out) {
  const int i = get_global_id(0);
  vectors[i].x = i;
  vectors[i].y = 1;
  if (i == 0) printf("# %s %d\n", "first", vectors[i].y);
  out[i] = vectors[i].x + vectors[i].y;
}

kernel void increment(global int* data) { ++data[get_global_id(0)]; }
