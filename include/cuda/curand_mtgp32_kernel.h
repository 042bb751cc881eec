// Programs include this by name even for other generators. MTGP32 itself is not provided.
#include "curand_kernel.h"
