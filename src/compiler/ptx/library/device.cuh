// What the parts of the GPU's library share. It is CUDA for Clang alone, with no headers.
#pragma once

#define DEVICE __attribute__((device))
#define HELPER static inline __attribute__((device, always_inline))

/// Lets a thread that polls give way to the one that it waits for.
HELPER void give_way() { asm volatile("nanosleep.u32 32;" ::: "memory"); }
