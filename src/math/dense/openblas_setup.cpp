// The linker puts this in place of what Weft's copy of OpenBLAS reads from the environment, which
// it does as it is loaded, before anything could be set through its API.

/// Its work is shared out by Weft's pool, so it must start no threads.
extern "C" int __wrap_openblas_num_threads_env() { return 1; }
