"""What the manual's examples take for granted, and those that cannot run in a test."""

NEWCOMER = "scripts/try-as-newcomer.sh runs it, in a bare system"

# By how the block starts.
RUN_ELSEWHERE = {
    "make demo": NEWCOMER,
    "apt-get install": NEWCOMER,
    "echo 'deb ": NEWCOMER,
    "cmake -B build/plain": "it builds all of Weft again",
    "micromamba create": "it downloads an MPI, and builds all of Weft again",
    "scripts/install-packages.sh": "it builds all of Weft again",
    "make gpu-kit": "it needs another host. tests/gpu_kit tries the kit on this one",
    "lttng create": "it would leave a daemon. trace_lttng runs these against one of its own",
    "bench/": "make bench runs it",
    "build/dev/tests/bin/weft-assemble": "it needs NVIDIA's ptxas",
}

# Commands to run before a page's own.
PREPARATIONS = {
    "cache.md": "weft build kernel.cl --report; ./app; weft run clinfo; weft check ./app",
    "compiler.md": "cp bench/clbench/cases/histogram.cl .",
    "nvrtc.md": "cp nvrtc/app.cpp .",
}

COMM = """
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <atomic>
#include <weft/gather_scatter.hpp>
using namespace weft::comm;
extern Communicator world;
extern cudaStream_t stream;
extern cl_command_queue queue;
extern cl_mem buffer;
extern std::vector<float> values, edge, halo;
extern std::vector<std::int64_t> ids;
extern int count, peer, left, right;
extern std::atomic<bool> has_landed;
"""

SYCL = """
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cuda_runtime_api.h>
#include <sycl/sycl.hpp>
#include <weft/comm.hpp>
#include <weft/interop.hpp>
using weft::comm::Reduction;
constexpr auto backend = sycl::backend::ext_weft_cpu;
constexpr auto diffuse = [](sycl::id<1>) {};
extern weft::comm::Communicator world;
extern sycl::queue queue;
extern sycl::buffer<float> buffer;
extern std::span<float> residual;
extern std::size_t count;
void launch_in_cuda(void* values, cudaStream_t stream);
"""

# The declarations before a page's fragments of C++, and weftcc's flag for their language.
PRELUDES = {
    "communication.md": (COMM, "-x cu"),
    "cuda-graphs.md": ("#include <cstdint>\n", "-x cu"),
    "gather-scatter.md": (COMM, "-x cu"),
    "interop.md": (SYCL, "-fsycl"),
    "sycl-graphs.md": (SYCL, "-fsycl"),
}

FORTRAN = """program fragment
use mpi
{use}
integer(8) :: ids(3) = [1, 2, 1]
real(8) :: u(3) = [1, 2, 4]
integer :: error
{declaration}
call MPI_Init(error)
{statements}
call MPI_Finalize(error)
if (any(u /= [5, 2, 5])) error stop
end program
"""

CMAKE = """cmake_minimum_required(VERSION 3.25)
project(Example C CXX)
enable_testing()
"""
