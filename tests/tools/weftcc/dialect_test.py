"""Code that nvcc takes and Clang does not, and names that are there only for libraries."""

import unittest

from weftcc_test import WeftccTest


class Dialect(WeftccTest):
    def test_a_shared_variables_constructor_is_skipped_with_a_warning(self):
        self.write(
            "cell.h",
            "struct Cell { int n; __device__ Cell() { __trap(); } };\n__shared__ Cell outer;\n",
        )
        self.write(
            "a.cu",
            """#include <cell.h>
            template <int size> __global__ void k() {
              __shared__ __align__(64) Cell cells[size][2], *last, one;
              last = &cells[size - 1][1];
              [=] { cells[threadIdx.x][1].n = one.n = outer.n = size; }();
              __syncthreads();
              const int sum = last->n + one.n + outer.n;
              if (threadIdx.x == 0) printf("%d %zu %ld,", sum, sizeof cells, long(&one) % 64);
            }
            int main() { k<2><<<1, 2>>>(); k<3><<<1, 3>>>(); cudaDeviceSynchronize(); }""",
        )
        said = self.weftcc("a.cu", "-I.").stderr
        self.assertIn(
            "a.cu:3:45: warning: 'cells' is __shared__, so its constructor does not", said
        )
        self.assertEqual(len(said.splitlines()), 3)
        self.assertEqual(self.output_of("a.out"), "6 16 0,9 24 0,")

    def test_a_deduction_guide_may_have_an_execution_space(self):
        self.write(
            "a.cu",
            """template <class T> struct Box { __device__ Box(int) {} };
            __device__ Box(int) -> Box<char>;
            __global__ void k() { Box box(1); }""",
        )
        self.assertEqual(self.weftcc("-c", "a.cu").stderr, "")

    def test_a_call_of_what_is_only_declared_names_the_missing_feature(self):
        for text, feature in (
            ("#include <cuda.h>\nvoid f() { cuGreenCtxDestroy(0); }", "green contexts"),
            ("#include <cuda_fp8.h>\n__nv_fp8_e4m3* p;", "8-bit floating point"),
        ):
            said = self.weftcc("-c", self.write("a.cu", text), status=1).stderr
            self.assertIn(f"Weft has no {feature}", said)

    def test_a_launch_through_the_devices_runtime_is_an_undefined_function(self):
        self.write("a.cu", "__global__ void k(void** p) { *p = cudaGetParameterBuffer(8, 8); }")
        said = self.weftcc("-c", "a.cu", status=1).stderr
        self.assertIn("undefined function 'cudaGetParameterBuffer", said)


if __name__ == "__main__":
    unittest.main()
