// weftcc includes this first in the host pass of a SYCL file, to define sycl::detail::abi::Unit.
//
// The kernels come through a pipe. Clang reads it only when it writes the object, so until then
// both passes run side by side.
__asm__(
    ".pushsection .rodata.weft_sycl_unit, \"a\", @progbits\n"
    ".balign 8\n"
    ".type __weft_sycl_unit, @object\n"
    "__weft_sycl_unit:\n"
    ".incbin \"/dev/fd/3\"\n"
    ".size __weft_sycl_unit, . - __weft_sycl_unit\n"
    ".popsection\n");
