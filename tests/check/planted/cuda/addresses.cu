// Accesses that are out of bounds or misaligned.

#include "array.hpp"

using namespace weft::planted;

__global__ void write_past_end(int* out, int n, bool bug) {
  const int i = thread_index();
  // FAULT write_past_end: out_of_bounds count=1 item=100 of='400 bytes'
  if (bug ? i <= n : i < n) out[i] = i;
}
FAULTY(write_past_end) {
  Array out(100);
  write_past_end<<<2, 64>>>(out, 100, bug);
  return out.read() == counting(100);
}

__global__ void read_before_start(const int* in, int* out, bool bug) {
  const int i = thread_index();
  // FAULT read_before_start: out_of_bounds count=1 item=0 of='512 bytes'
  const int left = bug || i > 0 ? in[i - 1] : -1;
  out[i] = in[i] - left;
}
FAULTY(read_before_start) {
  Array in(counting(128)), out(128);
  read_before_start<<<2, 64>>>(in, out, bug);
  return out.read() == same(128, 1);
}

__global__ void pitch_in_bytes(int* out, std::size_t pitch) {
  // FAULT pitch_in_bytes: out_of_bounds count=3
  out[threadIdx.x * pitch] = 7;
}
FAULTY(pitch_in_bytes) {
  constexpr int width = 1 << 16;
  Array out(same(4 * width, 0));
  pitch_in_bytes<<<1, 4>>>(out, bug ? width * sizeof(int) : width);
  return out.read()[3 * width] == 7;
}

__global__ void into_another_allocation(int* base, std::ptrdiff_t offset) {
  // FAULT into_another_allocation: out_of_bounds count=32 of='256 bytes'
  base[offset + threadIdx.x] = 1;
}
FAULTY(into_another_allocation) {
  Array first(same(64, 1)), second(same(48, 0));
  into_another_allocation<<<1, 32>>>(first, bug ? second - first : 32);
  return first.read() == same(64, 1) && second.read() == same(48, 0);
}

__global__ void halo_past_shared(const int* in, int* out, bool bug) {
  __shared__ int tile[64];
  __shared__ int weights[64];
  const int t = threadIdx.x;
  tile[t] = in[t];
  weights[t] = 2;
  __syncthreads();
  // FAULT halo_past_shared: out_of_bounds count=1 item=63 of=tile
  const int right = bug || t < 63 ? tile[t + 1] : 64;
  out[t] = right * weights[t];
}
FAULTY(halo_past_shared) {
  Array in(counting(64)), out(64);
  halo_past_shared<<<1, 64>>>(in, out, bug);
  return out.read() == counting(64, 2, 2);
}

__global__ void dynamic_shared_in_elements(int* out) {
  extern __shared__ int staged[];
  // FAULT dynamic_shared_in_elements: out_of_bounds count=48 of='64 bytes'
  staged[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = staged[threadIdx.x % 16];
}
FAULTY(dynamic_shared_in_elements) {
  Array out(64);
  dynamic_shared_in_elements<<<1, 64, bug ? 64 : 64 * sizeof(int)>>>(out);
  return out.read() == table(64, [](int i) { return i % 16; });
}

__global__ void loop_past_private(int* out, int last) {
  int powers[8];
  for (int k = 0; k <= last; ++k) {
    // FAULT loop_past_private: out_of_bounds count=32 of='32 bytes'
    powers[k] = 1 << k;
  }
  out[threadIdx.x] = powers[threadIdx.x % 8];
}
FAULTY(loop_past_private) {
  Array out(32);
  loop_past_private<<<1, 32>>>(out, bug ? 8 : 7);
  return out.read() == table(32, [](int i) { return 1 << i % 8; });
}

template <int Axis>
__global__ void constant_index(int* out) {
  const int t = threadIdx.x;
  const int position[3] = {t, 2 * t, 3 * t};
  const int* coordinates = position;
  // FAULT constant_index: out_of_bounds count=32 of='12 bytes'
  out[t] = coordinates[Axis];
}
FAULTY(constant_index) {
  Array out(32);
  (bug ? constant_index<3> : constant_index<2>)<<<1, 32>>>(out);
  return out.read() == counting(32, 0, 3);
}

struct Filter {
  int scale;
  int taps[4];
};
__global__ void array_in_parameter(Filter filter, int* out, int taps) {
  int sum = 0;
  // FAULT array_in_parameter: out_of_bounds count=8
  for (int k = 0; k < taps; ++k) sum += filter.taps[k];
  out[threadIdx.x] = sum * filter.scale;
}
FAULTY(array_in_parameter) {
  Array out(8);
  array_in_parameter<<<1, 8>>>({2, {1, 2, 3, 4}}, out, bug ? 5 : 4);
  return out.read() == same(8, 20);
}

__constant__ int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
__global__ void past_constant_table(const int* months, int* out, bool bug) {
  const int month = months[threadIdx.x];
  // FAULT past_constant_table: out_of_bounds count=1 item=11 of=days
  out[threadIdx.x] = days[bug ? month : month - 1];
}
FAULTY(past_constant_table) {
  Array months(counting(12, 1)), out(12);
  past_constant_table<<<1, 12>>>(months, out, bug);
  return out.read()[1] == 28;
}

__device__ int bins[10];
__global__ void atomic_past_device_array(const int* percent, bool bug) {
  const int bin = percent[thread_index()] / 10;
  // FAULT atomic_past_device_array: out_of_bounds count=1 item=100 of=bins
  atomicAdd(&bins[bug ? bin : min(bin, 9)], 1);
}
FAULTY(atomic_past_device_array) {
  Array percent(counting(101));
  atomic_past_device_array<<<1, 101>>>(percent, bug);
  int counts[10];
  cudaMemcpyFromSymbol(counts, bins, sizeof counts);
  return counts[0] == 10 && counts[9] == 11;
}

template <class T>
struct Grid {
  T* cells;
  int nx, ny;
  __device__ void set(int x, int y, int z, T value) const {
    // FAULT plane_past_3d_grid: out_of_bounds count=32 of='384 bytes'
    cells[(z * ny + y) * nx + x] = value;
  }
};
__global__ void plane_past_3d_grid(Grid<int> grid, int nz, bool bug) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (bug || z < nz) grid.set(thread_index(), y, z, z);
}
FAULTY(plane_past_3d_grid) {
  Array cells(8 * 4 * 3);
  plane_past_3d_grid<<<dim3(2, 2, 2), dim3(4, 2, 2)>>>({cells, 8, 4}, 3, bug);
  return cells.read() == table(96, [](int i) { return i / 32; });
}

__global__ void short_row_behind_pointer(int* const* rows, int* out) {
  const int* row = rows[blockIdx.x];
  // FAULT short_row_behind_pointer: out_of_bounds count=1 item=63 of='124 bytes'
  out[thread_index()] = row[threadIdx.x];
}
FAULTY(short_row_behind_pointer) {
  Array first(counting(32)), second(counting(bug ? 31 : 32, 32)), out(64);
  Array<int*> rows(std::vector<int*>{first, second});
  short_row_behind_pointer<<<2, 32>>>(rows, out);
  return out.read() == counting(64);
}

__global__ void vector_over_the_tail(const int* in, int* out) {
  // FAULT vector_over_the_tail: out_of_bounds item=7 of='120 bytes'
  const int4 four = reinterpret_cast<const int4*>(in)[threadIdx.x];
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
FAULTY(vector_over_the_tail) {
  Array in(same(bug ? 30 : 32, 1)), out(8);
  vector_over_the_tail<<<1, 8>>>(in, out);
  return out.read() == same(8, 4);
}

__global__ void stride_past_managed(int* data, int n) {
  // FAULT stride_past_managed: out_of_bounds count=1 item=104 of='4000 bytes'
  for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) data[i] = i;
}
FAULTY(stride_past_managed) {
  int* data = nullptr;
  cudaMallocManaged(&data, 1000 * sizeof(int));
  stride_past_managed<<<2, 64>>>(data, bug ? 1001 : 1000);
  cudaDeviceSynchronize();
  const bool is_right = std::vector(data, data + 1000) == counting(1000);
  cudaFree(data);
  return is_right;
}

__global__ void past_pool_block_in_graph(int* scratch) {
  // FAULT past_pool_block_in_graph: out_of_bounds count=3 item=31 of='124 bytes'
  scratch[threadIdx.x] = threadIdx.x;
}
FAULTY(past_pool_block_in_graph) {
  Array out(31);
  const Stream stream;
  stream.replay(3, [&] {
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, (bug ? 31 : 32) * sizeof(int), stream);
    past_pool_block_in_graph<<<1, 32, 0, stream>>>(scratch);
    cudaMemcpyAsync(out, scratch, 31 * sizeof(int), cudaMemcpyDeviceToDevice, stream);
    cudaFreeAsync(scratch, stream);
  });
  return out.read() == counting(31);
}

// The lock puts this kernel on fibres.
__global__ void full_queue_under_lock(int* lock, int* length, int* queue) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  const int place = (*length)++;
  // FAULT full_queue_under_lock: out_of_bounds count=2 of='120 bytes'
  queue[place] = place;
  __threadfence();
  atomicExch(lock, 0);
}
FAULTY(full_queue_under_lock) {
  Array lock(same(1, 0)), length(same(1, 0)), queue(bug ? 30 : 32);
  full_queue_under_lock<<<1, 32>>>(lock, length, queue);
  return queue.read() == counting(32);
}

__global__ void past_kernels_own_malloc(int* out, int n, bool bug) {
  int* sums = static_cast<int*>(malloc((bug ? n : n + 1) * sizeof(int)));
  int sum = 0;
  // FAULT past_kernels_own_malloc: out_of_bounds count=4 of='20 bytes'
  for (int k = 0; k <= n; ++k) sums[k] = sum += k;
  out[threadIdx.x] = sums[threadIdx.x];
  free(sums);
}
FAULTY(past_kernels_own_malloc) {
  Array out(4);
  past_kernels_own_malloc<<<1, 4>>>(out, 5, bug);
  return out.read() == std::vector{0, 1, 3, 6};
}

__global__ void vector_at_odd_offset(const int* in, int* out) {
  // FAULT vector_at_odd_offset: misaligned of='256 bytes'
  const int4 four = reinterpret_cast<const int4*>(in)[threadIdx.x];
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
FAULTY(vector_at_odd_offset) {
  Array in(same(64, 1)), out(8);
  vector_at_odd_offset<<<1, 8>>>(in + (bug ? 1 : 4), out);
  return out.read() == same(8, 4);
}

__global__ void doubles_after_ints_in_shared(int* out, int ints) {
  extern __shared__ int carved[];
  auto* doubles = reinterpret_cast<double*>(carved + ints);
  carved[threadIdx.x] = 1;
  // FAULT doubles_after_ints_in_shared: misaligned count=3
  doubles[threadIdx.x] = 0.5;
  __syncthreads();
  out[threadIdx.x] = carved[2 - threadIdx.x];
}
FAULTY(doubles_after_ints_in_shared) {
  Array out(3);
  doubles_after_ints_in_shared<<<1, 3, 64>>>(out, bug ? 3 : 4);
  return out.read() == same(3, 1);
}

__global__ void one_based_pointers(const int* in, const int* end, int* out) {
  const int* from_one = in - 1;
  out[threadIdx.x] = from_one[threadIdx.x + 1] + end[-1];
}
CORRECT(one_based_pointers) {
  Array in(counting(32)), out(32);
  one_based_pointers<<<1, 32>>>(in, in + 32, out);
  return out.read() == counting(32, 31);
}

__global__ void swapped_and_chosen_pointers(int* small, int* large, int* out) {
  __shared__ int tile[32];
  const int t = threadIdx.x;
  int own[1] = {t};
  tile[t] = small[t] = large[t] = t;
  for (int step = 0; step < 3; ++step) {
    int* const was_small = small;
    small = large;
    large = was_small;
  }
  small[32 + t] = t;
  const int* chosen = t % 3 == 0 ? own : t % 3 == 1 ? &tile[t] : &small[32 + t];
  out[t] = *chosen;
}
CORRECT(swapped_and_chosen_pointers) {
  Array small(32), large(64), out(32);
  swapped_and_chosen_pointers<<<1, 32>>>(small, large, out);
  return out.read() == counting(32);
}

struct Message {
  int length;
  int words[1];  // As many as were allocated.
};
__global__ void arrays_walked_as_one(const Message* message, int* out) {
  __shared__ int tile[4][8];
  (&tile[0][0])[threadIdx.x] = message->words[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 8][threadIdx.x % 8];
}
CORRECT(arrays_walked_as_one) {
  Array message(counting(33)), out(32);
  arrays_walked_as_one<<<1, 32>>>(reinterpret_cast<Message*>(message + 0), out);
  return out.read() == counting(32, 1);
}

// As in CUB's scans. No access is wider than an int, so a GPU does not mind.
struct alignas(32) Overaligned {
  int total;
};
__global__ void type_asks_more_than_access(int* out, int offset) {
  __shared__ __align__(32) char storage[64];
  auto* scratch = reinterpret_cast<Overaligned*>(storage + offset);
  if (threadIdx.x == 0) scratch->total = 7;
  __syncthreads();
  out[threadIdx.x] = scratch->total;
}
CORRECT(type_asks_more_than_access) {
  Array out(32);
  type_asks_more_than_access<<<1, 32>>>(out, 16);
  return out.read() == same(32, 7);
}

// As CUB moves a pair whose first member is a bool.
__global__ void flag_with_its_padding(long* words, int* out) {
  *reinterpret_cast<volatile char*>(words) = 1;
  *out = *reinterpret_cast<volatile long*>(words) & 0xff;
}
CORRECT(flag_with_its_padding) {
  Array out(1);
  long* words = nullptr;
  cudaMalloc(&words, sizeof *words);
  flag_with_its_padding<<<1, 1>>>(words, out);
  cudaFree(words);
  return out.read() == same(1, 1);
}
