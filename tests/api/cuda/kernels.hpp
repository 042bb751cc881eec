#pragma once

#include <cuda_runtime.h>

/// The tests' kernels and variables. They are reached through pointers, so that the tests
/// themselves are plain C++, which compiles several times faster.
namespace weft::test {

struct Mixed {
  char small;
  double large;
  short tail[3];
};

/// Adds `amount` to the element of each thread.
extern void (*add)(int* values, int amount);
/// Shifts `digit` into a number, which then shows the order of the launches.
extern void (*append_digit)(int* number, int digit);
extern void (*write_shape)(dim3* grid_and_block);
extern void (*sum_mixed)(char first, Mixed second, float third, double* sum);
/// Reverses the block's values through 1 KiB of static shared memory, or the end of the dynamic.
extern void (*reverse_in_static)(int* values);
extern void (*reverse_in_dynamic)(int* values, unsigned shared_ints);
extern void (*at_most_64_threads)();
extern void (*assert_positive)(int value);
/// Adds table[1] to `counter` and to `tally`.
extern void (*bump_variables)();
/// Each block takes 100 microseconds, and then counts itself in `done[0]`. The last one to do so
/// copies `*other` to `done[1]`.
extern void (*count_blocks)(int* done, const int* other);
extern void (*leak)();
extern void (*try_malloc)(size_t bytes, int* succeeded);

extern const void* counter_symbol;  ///< A __device__ int that starts at 7.
extern const void* table_symbol;    ///< A __constant__ int[4] that starts as 1, 2, 3, 4.
extern int* tally;                  ///< A __managed__ int that starts at 100.

}  // namespace weft::test
