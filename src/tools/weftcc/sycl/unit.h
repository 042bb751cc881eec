// weftcc includes this first in the host pass of a SYCL file, and sends the kernels through a pipe.
// Clang reads that only when it writes the object, so until then both passes run side by side.
__asm__(".include \"/dev/fd/3\"");
