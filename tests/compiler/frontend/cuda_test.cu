#include <gtest/gtest.h>

#include <cstdarg>
#include <cstdint>

namespace {

template <class Body>
__global__ void call(Body body, decltype(body())* result) {
  *result = body();
}

/// What one thread of a kernel makes of `body`.
template <class Body>
auto on_device(Body body) {
  decltype(body())* result = nullptr;
  cudaMallocManaged(&result, sizeof *result);
  call<<<1, 1>>>(body, result);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  const auto value = *result;
  cudaFree(result);
  return value;
}

struct Empty {};
struct alignas(32) Wide {
  char tag;
  double value;
};

__managed__ double weighed;

__global__ void weigh(bool flag, Empty, char small, const __grid_constant__ Wide wide, short last) {
  weighed = flag + (10 * small) + (100 * wide.tag) + wide.value + (1000 * last);
}

TEST(Arguments, OfEverySizeAndAlignmentArrive) {
  weigh<<<1, 1>>>(true, {}, 2, {3, 0.5}, -4);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(weighed, -3678.5);
}

__global__ void __launch_bounds__(64, 2) bounded() {}

TEST(LaunchBounds, LimitTheBlock) {
  bounded<<<1, 64>>>();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  bounded<<<1, 65>>>();
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
}

__constant__ int coefficients[2] = {1, 2};
__constant__ const int fixed[2] = {5, 6};
__device__ int only_the_host_uses = 9;

struct Mixed {
  char letter;
  double numbers[3];
  bool flag;
  int rest[100];
};
__managed__ Mixed mixed = {'m', {1.5, 0, 2.5}, true, {}};

TEST(Variables, ThatAreConstantCanBeWrittenByTheHost) {
  const int values[] = {30, 40};
  ASSERT_EQ(cudaMemcpyToSymbol(coefficients, values, sizeof values), cudaSuccess);
  EXPECT_EQ(on_device([] __device__ { return coefficients[0] + coefficients[1]; }), 70);
}

TEST(Variables, ThatKernelsFoldOrNeverUseCanBeReadByTheHost) {
  EXPECT_EQ(on_device([] __device__ { return fixed[threadIdx.x]; }), 5);
  int value = 0;
  ASSERT_EQ(cudaMemcpyFromSymbol(&value, fixed, sizeof value, sizeof value), cudaSuccess);
  EXPECT_EQ(value, 6);
  ASSERT_EQ(cudaMemcpyFromSymbol(&value, only_the_host_uses, sizeof value), cudaSuccess);
  EXPECT_EQ(value, 9);
}

TEST(Variables, ThatAreManagedStartWithTheirInitialValue) {
  EXPECT_EQ(mixed.letter, 'm');
  EXPECT_EQ(mixed.numbers[1], 0);
  EXPECT_TRUE(mixed.flag);
  EXPECT_EQ(on_device([] __device__ { return mixed.numbers[2] + mixed.rest[99]; }), 2.5);
}

__device__ int next_ticket() {
  static int issued = 0;
  return ++issued;
}

TEST(Variables, ThatAreStaticInAFunctionAreSharedByKernels) {
  EXPECT_EQ(on_device([] __device__ { return next_ticket(); }), 1);
  EXPECT_EQ(on_device([] __device__ { return 10 * next_ticket(); }), 20);
}

template <int number>
__global__ void note() {
  weighed = number;
}

}  // namespace

extern void (*const kernel_table[])();
void (*const kernel_table[])() = {note<1>, note<2>};

namespace {

TEST(Variables, OfTheHostMayHoldKernels) {
  kernel_table[1]<<<1, 1>>>();
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(weighed, 2);
}

union Padded {
  struct {
    char small;
    int large;
  } fields;
  char bytes[8];
};

struct Source {
  __device__ virtual Padded get() const = 0;
};

struct Counting : Source {
  __device__ Padded get() const override { return {.bytes = {0, 1, 2, 3, 4, 5, 6, 7}}; }
};

TEST(Calls, ThatAreVirtualReturnEveryByteOfAUnion) {
  const auto second_byte = [] __device__ {
    const Counting counting;
    const Source* volatile source = &counting;
    return int{source->get().bytes[1]};
  };
  EXPECT_EQ(on_device(second_byte), 1);
}

__device__ double add_up(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  while (count-- > 0) sum += va_arg(list, int) * va_arg(list, double);
  va_end(list);
  return sum;
}

TEST(Calls, MayBeVariadic) {
  EXPECT_EQ(on_device([] __device__ { return add_up(2, 2, 1.5, 4, 0.25F); }), 4);
}

TEST(Assembly, ThatIsEmptyIsAllowed) {
  const auto through_barriers = [] __device__ {
    int value = 7;
    asm volatile("" : "+r"(value));
    asm volatile("" ::: "memory");
    return value;
  };
  EXPECT_EQ(on_device(through_barriers), 7);
}

TEST(Printf, HasCudasFormatsAndCountsItsArguments) {
  testing::internal::CaptureStdout();
  const int count = on_device([] __device__ {
    const char name[] = "own";
    return printf("%lld %zu %s %p %*d %.2f %lg %hhu %c 100%%\n", -5000000000LL, SIZE_MAX, name,
                  reinterpret_cast<void*>(0x10), 3, 7, 0.25F, 1e300,
                  static_cast<unsigned char>(200), 'c');
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-5000000000 18446744073709551615 own 0x10   7 0.25 1e+300 200 c 100%\n");
  EXPECT_EQ(count, 10);
}

}  // namespace
