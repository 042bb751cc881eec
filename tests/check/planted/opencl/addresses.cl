// Accesses that are out of bounds or misaligned.

kernel void write_past_end(global int* out, int n, int bug) {
  const int i = get_global_id(0);
  if (bug ? i > n : i >= n) return;
  // FAULT write_past_end: out_of_bounds count=1 item=100 of='400 bytes'
  out[i] = i;
}

kernel void write_before_start(global int* out, int n, int bug) {
  const int i = get_global_id(0);
  // FAULT write_before_start: out_of_bounds count=1 item=63 of='256 bytes'
  out[n - i - (bug ? 2 : 1)] = i;
}

kernel void unguarded_last_group(global const int* in, global int* out, int n, int bug) {
  const int i = get_global_id(0);
  // FAULT unguarded_last_group: out_of_bounds count=28 of='400 bytes'
  const int value = bug || i < n ? in[i] : i;
  out[i] = value;
}

kernel void wild_index(global const int* in, global const int* indices, global int* out) {
  const int index = indices[get_global_id(0)];
  // FAULT wild_index: out_of_bounds count=1 item=5 of='400 bytes'
  out[get_global_id(0)] = in[index];
}

kernel void past_sub_buffer(global int* part) {
  // FAULT past_sub_buffer: out_of_bounds count=1 item=32 of='128 bytes'
  part[get_global_id(0)] = 1;
}

kernel void width_for_height(global int* out, int width, int height, int bug) {
  const int x = get_global_id(0), y = get_global_id(1);
  // FAULT width_for_height: out_of_bounds count=1 item=0,6 of='240 bytes'
  if (x == 0 && y < (bug ? width : height)) out[y * 10 + x] = y;
}

kernel void before_local_array(global int* out, int bug) {
  local int before[64];
  local int tile[64];
  const int t = get_local_id(0);
  before[t] = 1;
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  // FAULT before_local_array: out_of_bounds count=2 of=tile
  const int left = bug || t > 0 ? tile[t - 1] : -1;
  out[get_global_id(0)] = left + before[t];
}

kernel void short_local_argument(global int* out, local int* first, local int* second) {
  const int t = get_local_id(0);
  second[t] = t;
  // FAULT short_local_argument: out_of_bounds count=1 item=63 of='252 bytes'
  first[t] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[t] = first[0] + second[t];
}

int top_of(const int* stack, int depth) {
  // FAULT empty_private_stack: out_of_bounds count=1 item=0 of='16 bytes'
  return stack[depth - 1];
}
kernel void empty_private_stack(global int* out, int bug) {
  const int depth = get_global_id(0);
  int stack[4];
  for (int k = 0; k < 4; ++k) stack[k] = k + 1;
  out[depth] = bug || depth > 0 ? top_of(stack, depth) : 0;
}

kernel void constant_index(global int* out, int bug) {
  const int i = get_global_id(0);
  int corners[4] = {i, i, i, i};
  // FAULT constant_index: out_of_bounds count=8 of='16 bytes'
  if (bug) corners[4] = 0;
  out[i] = corners[3];
}

constant int primes[5] = {2, 3, 5, 7, 11};
kernel void past_program_constant(global int* out, int count) {
  int sum = 0;
  // FAULT past_program_constant: out_of_bounds count=8 of=primes
  for (int k = 0; k < count; ++k) sum += primes[k];
  out[get_global_id(0)] = sum;
}

kernel void past_constant_argument(constant int* taps, global int* out, int radius) {
  int sum = 0;
  // FAULT past_constant_argument: out_of_bounds count=8 of='16 bytes'
  for (int k = -radius; k <= radius; ++k) sum += taps[k + radius];
  out[get_global_id(0)] = sum;
}

typedef struct {
  int count;
  int neighbours[3];
} Cell;

kernel void array_in_last_struct(global Cell* cells, int count) {
  global Cell* cell = &cells[get_global_id(0)];
  cell->count = 3;
  // FAULT array_in_last_struct: out_of_bounds count=1 item=0 of='16 bytes'
  for (int k = 0; k < count; ++k) cell->neighbours[k] = 3;
}

kernel void struct_copied_past_end(global const Cell* in, global Cell* out, int shift) {
  // FAULT struct_copied_past_end: out_of_bounds count=1 item=7 of='128 bytes'
  out[get_global_id(0) + shift] = in[get_global_id(0)];
}

kernel void vload_over_the_tail(global const int* in, global int* out) {
  // FAULT vload_over_the_tail: out_of_bounds item=7 of='124 bytes'
  const int4 four = vload4(get_global_id(0), in);
  out[get_global_id(0)] = four.x + four.y + four.z + four.w;
}

kernel void signed_char_as_bin(global const char* text, global int* bins, int bug) {
  const char letter = text[get_global_id(0)];
  // FAULT signed_char_as_bin: out_of_bounds count=1 item=2 of='1024 bytes'
  atomic_inc(&bins[bug ? letter : (uchar)letter]);
}

kernel void async_copy_too_long(global const int* in, global int* out, int count) {
  local int tile[32];
  // FAULT async_copy_too_long: out_of_bounds of=tile
  event_t copied = async_work_group_copy(tile, in, count, 0);
  wait_group_events(1, &copied);
  out[get_local_id(0)] = tile[31 - get_local_id(0)];
}

kernel void int_inside_bytes(global const uchar* packet, global int* out, int header) {
  // FAULT int_inside_bytes: misaligned count=8 of='64 bytes'
  const int word = ((global const int*)(packet + header))[get_global_id(0)];
  out[get_global_id(0)] = word;
}

kernel void cast_for_vstore(global int* out, int bug) {
  global int* place = out + 1 + 4 * get_global_id(0);
  // FAULT cast_for_vstore: misaligned count=8 of='132 bytes'
  if (bug) *(global int4*)place = (int4)(1);
  if (!bug) vstore4((int4)(1), 0, place);
}

typedef struct __attribute__((packed)) {
  char tag;
  int value;
} Packed;

kernel void packed_and_three_wide(global Packed* records, global const int* in, global int* out) {
  const int i = get_global_id(0);
  const int3 three = vload3(i, in);
  records[i].value = three.x + three.y + three.z;
  out[i] = records[i].value;
}

kernel void loads_that_a_guard_skips(global const int* in, global const int* absent,
                                     global int* out, int n) {
  const int i = get_global_id(0);
  int sum = absent ? absent[i] : 0;
  for (int k = i; k < n && in[k] != 0; k += 64) sum += in[k];
  out[i] = sum;
}

kernel void vector_is_put_back(global int4* data, global int4* alias) {
  const int i = get_global_id(0);
  int4 saved = data[i];
  alias[i] = (int4)(7);
  saved.x = 1;
  data[i] = saved;
}
