/* Clang registers a file's kernels after the file's static constructors have run, and so also
 * unregisters them before its static destructors. Programs launch kernels from both. This calls
 * Clang's function once more, ahead of all constructors, and the runtime counts the two calls.
 *
 * The function is local, and exists only if the file has device code. Only the assembler can
 * express a reference to such a thing. */
#pragma once

__asm__(
    ".ifndef __weft_register_file\n"
    ".weakref __weft_module_ctor, __cuda_module_ctor\n"
    ".pushsection .data.rel.ro, \"aw\"\n"
    ".balign 8\n"
    "__weft_register_file: .quad __weft_module_ctor\n"
    ".popsection\n"
    ".endif\n");

extern "C" __attribute__((visibility("hidden"))) void (*__weft_register_file)();

__attribute__((constructor(101))) static void __weft_register_early() {
  if (__weft_register_file) __weft_register_file();
}
