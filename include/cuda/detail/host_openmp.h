// weftcc includes this when the host code of a CUDA file has OpenMP. Clang compiles that code for
// LLVM's runtime, whichever release of it is installed, and the program may link GCC's as well.
#pragma once

// Runtimes before LLVM 19 lack this, and on a CPU it does nothing.
extern "C" __attribute__((weak, visibility("hidden"))) void __kmpc_dispatch_deinit(void*, int) {}

// Only LLVM's runtime has this symbol version. GCC's would know nothing of this file's threads.
#define __WEFT_FROM_LLVM(name) __asm__(".symver omp_" #name ", omp_" #name "@VERSION");
__WEFT_FROM_LLVM(get_active_level)
__WEFT_FROM_LLVM(get_ancestor_thread_num)
__WEFT_FROM_LLVM(get_dynamic)
__WEFT_FROM_LLVM(get_level)
__WEFT_FROM_LLVM(get_max_active_levels)
__WEFT_FROM_LLVM(get_max_threads)
__WEFT_FROM_LLVM(get_nested)
__WEFT_FROM_LLVM(get_num_procs)
__WEFT_FROM_LLVM(get_num_threads)
__WEFT_FROM_LLVM(get_schedule)
__WEFT_FROM_LLVM(get_team_size)
__WEFT_FROM_LLVM(get_thread_num)
__WEFT_FROM_LLVM(in_final)
__WEFT_FROM_LLVM(in_parallel)
__WEFT_FROM_LLVM(set_dynamic)
__WEFT_FROM_LLVM(set_max_active_levels)
__WEFT_FROM_LLVM(set_nested)
__WEFT_FROM_LLVM(set_num_threads)
__WEFT_FROM_LLVM(set_schedule)
#undef __WEFT_FROM_LLVM
