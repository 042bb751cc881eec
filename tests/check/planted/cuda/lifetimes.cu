// Memory that is freed, never freed, never written, or not for whoever touches it.

#include <cstdio>
#include <cstring>

#include "array.hpp"

using namespace weft::planted;

__global__ void freed_and_allocated_again(int* out) {
  // FAULT freed_and_allocated_again: use_after_free count=32 of='128 bytes'
  out[threadIdx.x] = 1;
}
FAULTY(freed_and_allocated_again) {
  int* old = nullptr;
  cudaMalloc(&old, 128);
  cudaFree(old);
  Array fresh(same(32, 0));
  freed_and_allocated_again<<<1, 32>>>(bug ? old : fresh);
  return fresh.read() == same(32, 1);
}

__global__ void freed_earlier_in_stream(const int* scratch, int* out) {
  // FAULT freed_earlier_in_stream: use_after_free count=32 of='128 bytes'
  const int value = scratch[threadIdx.x];
  out[threadIdx.x] = value + 1;
}
FAULTY(freed_earlier_in_stream) {
  Array out(32);
  const Stream stream;
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, 128, stream);
  cudaMemsetAsync(scratch, 0, 128, stream);
  if (bug) cudaFreeAsync(scratch, stream);
  freed_earlier_in_stream<<<1, 32, 0, stream>>>(scratch, out);
  if (!bug) cudaFreeAsync(scratch, stream);
  return out.read() == same(32, 1);
}

struct Node {
  int value;
  Node* next;
};
__global__ void freed_node_in_list(const Node* node, int* out) {
  // FAULT freed_node_in_list: use_after_free count=1 item=0 of='16 bytes'
  const int second = node->next->value;
  *out = node->value + second;
}
FAULTY(freed_node_in_list) {
  Node* head = nullptr;
  Node* tail = nullptr;
  cudaMallocManaged(&head, sizeof(Node));
  cudaMallocManaged(&tail, sizeof(Node));
  *tail = {2, nullptr};
  *head = {1, tail};
  Array out(1);
  if (bug) cudaFree(tail);
  freed_node_in_list<<<1, 1>>>(head, out);
  if (!bug) cudaFree(tail);
  cudaFree(head);
  return out.read()[0] == 3;
}

__global__ void deleted_in_kernel(int* out, bool bug) {
  const int* box = new int(3);
  if (bug) delete box;
  // FAULT deleted_in_kernel: use_after_free count=2 of='4 bytes'
  out[threadIdx.x] = *box;
  if (!bug) delete box;
}
FAULTY(deleted_in_kernel) {
  Array out(2);
  deleted_in_kernel<<<1, 2>>>(out, bug);
  return out.read() == same(2, 3);
}

FAULTY(freed_twice) {
  int* data = nullptr;
  cudaMalloc(&data, 400);
  if (bug) cudaFree(data);
  // FAULT freed_twice: double_free host count=1 of='400 bytes'
  return cudaFree(data) == cudaSuccess;
}

FAULTY(freed_from_the_middle) {
  int* data = nullptr;
  cudaMalloc(&data, 400);
  // FAULT freed_from_the_middle: invalid_free host count=1 of='400 bytes'
  if (bug) cudaFree(data + 1);
  return cudaFree(data) == cudaSuccess;
}

FAULTY(never_freed) {
  int* data = nullptr;
  for (int step = 0; step < 3; ++step) {
    if (!bug) cudaFree(data);
    // FAULT never_freed: leak host count=2 of='400 bytes'
    cudaMalloc(&data, 400);
  }
  return cudaFree(data) == cudaSuccess;
}

FAULTY(pinned_never_freed) {
  int* data = nullptr;
  // FAULT pinned_never_freed: leak host count=1 of='64 bytes'
  cudaMallocHost(&data, 64);
  return bug || cudaFreeHost(data) == cudaSuccess;
}

FAULTY(host_reads_device_memory) {
  Array data(counting(100));
  const int* on_device = data;
  // FAULT host_reads_device_memory: host_access_to_device host of='400 bytes'
  const volatile int fifth = bug ? on_device[5] : data.read()[5];
  return fifth == 5;
}

FAULTY(host_fills_device_memory) {
  Array data(100);
  int* on_device = data;
  // FAULT host_fills_device_memory: host_access_to_device host of='400 bytes'
  if (bug) on_device[0] = 0;
  cudaMemset(data, 0, 400);
  return data.read() == same(100, 0);
}

__global__ void kernel_given_a_vector(const int* in, int* out) {
  // FAULT kernel_given_a_vector: device_access_to_host count=32
  const int value = in[threadIdx.x];
  out[threadIdx.x] = value;
}
FAULTY(kernel_given_a_vector) {
  const std::vector<int> values = counting(32);
  Array in(values), out(32);
  kernel_given_a_vector<<<1, 32>>>(bug ? values.data() : in, out);
  return out.read() == values;
}

struct Result {
  int* total;
};
__global__ void shallow_copy_of_struct(const Result* result) {
  // FAULT shallow_copy_of_struct: device_access_to_host count=1 item=0
  *result->total = 42;
}
FAULTY(shallow_copy_of_struct) {
  int on_stack = 0;
  Array total(same(1, 0));
  Array<Result> result(std::vector<Result>{{bug ? &on_stack : total}});
  shallow_copy_of_struct<<<1, 1>>>(result);
  return total.read()[0] == 42;
}

__global__ void sum_never_cleared(int* sums) {
  // FAULT sum_never_cleared: uninitialised count=64 of='256 bytes'
  sums[threadIdx.x] += threadIdx.x;
}
FAULTY(sum_never_cleared) {
  Array sums(64);
  if (!bug) cudaMemset(sums, 0, 256);
  sum_never_cleared<<<1, 64>>>(sums);
  return sums.read() == counting(64);
}

__global__ void copy_sized_in_elements(const int* in, int* out) {
  // FAULT copy_sized_in_elements: uninitialised count=48 of='256 bytes'
  out[threadIdx.x] = 2 * in[threadIdx.x];
}
FAULTY(copy_sized_in_elements) {
  Array in(64), out(64);
  cudaMemcpy(in, counting(64).data(), bug ? 64 : 64 * sizeof(int), cudaMemcpyHostToDevice);
  copy_sized_in_elements<<<1, 64>>>(in, out);
  return out.read() == counting(64, 0, 2);
}

__global__ void shared_tail_not_zeroed(const int* in, int* out, int n, bool bug) {
  __shared__ int terms[64];
  const int i = thread_index();
  if (i < n || !bug) terms[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  // FAULT shared_tail_not_zeroed: uninitialised count=28 item=64 of=terms
  for (int k = 0; k < 64; ++k) sum += terms[k];
  out[blockIdx.x] = sum;
}
FAULTY(shared_tail_not_zeroed) {
  Array in(same(100, 1)), out(2);
  shared_tail_not_zeroed<<<2, 64>>>(in, out, 100, bug);
  return out.read() == std::vector{64, 36};
}

struct Padded {
  char tag;
  double weight;
  short count;
};
__global__ void fill_fields(Padded* records) {
  records[threadIdx.x].tag = 1;
  records[threadIdx.x].weight = 2;
  records[threadIdx.x].count = threadIdx.x;
}
__global__ void padding_is_copied(const Padded* records, int* out) {
  __shared__ Padded staged[32];
  staged[threadIdx.x] = records[threadIdx.x];
  __syncthreads();
  const Padded record = staged[31 - threadIdx.x];
  out[threadIdx.x] = record.tag + record.weight + record.count;
}
CORRECT(padding_is_copied) {
  Array<Padded> records(32);
  Array out(32);
  fill_fields<<<1, 32>>>(records);
  padding_is_copied<<<1, 32>>>(records, out);
  return out.read() == counting(32, 34, -1);
}

struct Flags {
  unsigned low : 3, high : 5;
};
__global__ void bit_fields_set_in_turn(Flags* flags, int* out) {
  flags[threadIdx.x].low = 1;
  flags[threadIdx.x].high = threadIdx.x;
  out[threadIdx.x] = flags[threadIdx.x].low + flags[threadIdx.x].high;
}
CORRECT(bit_fields_set_in_turn) {
  Array<Flags> flags(32);
  Array out(32);
  bit_fields_set_in_turn<<<1, 32>>>(flags, out);
  return out.read() == counting(32, 1);
}

__global__ void increment(int* data) { ++data[threadIdx.x]; }

CORRECT(host_memory_that_kernels_may_use) {
  int* pinned = nullptr;
  int* managed = nullptr;
  std::vector<int> registered = same(32, 0);
  cudaMallocHost(&pinned, 128);
  cudaMallocManaged(&managed, 128);
  cudaHostRegister(registered.data(), 128, cudaHostRegisterMapped);
  bool is_right = true;
  for (int* data : {pinned, managed, registered.data()}) {
    std::memset(data, 0, 128);
    increment<<<1, 32>>>(data);
    cudaDeviceSynchronize();
    is_right &= std::vector(data, data + 32) == same(32, 1);
  }
  cudaHostUnregister(registered.data());
  cudaFree(managed);
  cudaFreeHost(pinned);
  return is_right;
}

__device__ const char* const greetings[] = {"even", "odd"};
__global__ void strings_and_printf(int* out) {
  const char* greeting = greetings[threadIdx.x % 2];
  if (threadIdx.x == 1) printf("# thread %d is %s\n", threadIdx.x, greeting);
  out[threadIdx.x] = greeting[0];
}
CORRECT(strings_and_printf) {
  Array out(2);
  strings_and_printf<<<1, 2>>>(out);
  return out.read() == std::vector<int>{'e', 'o'};
}
