find_program(WEFT_OPENCL_COMPILER clang REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_TOOLS_BINARY_DIR})
find_file(WEFT_LIBCLC nvptx64--.bc REQUIRED PATH_SUFFIXES lib/clc share/clc
          DOC "libclc's target-neutral library")

# With the full header, defining one overload of a name does not hide the others.
set(opencl_flags
  -cl-no-stdinc -Xclang -finclude-default-header
  -target nvptx64-nvidia-cuda -nogpulib -cl-std=CL3.0 -O2 -Wall -Werror -fno-builtin
  -fno-convergent-functions -fno-vectorize -fno-slp-vectorize -ffp-contract=off
  -Xclang -cl-ext=+all,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue)

# Compiles NAME.cl, where `Real` has that many bits, and adds it to `bitcode`.
function(weft_add_builtins name real_bits)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
  string(MAKE_C_IDENTIFIER ${name}${real_bits} stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WEFT_OPENCL_COMPILER} ${opencl_flags} -DREAL_BITS=${real_bits}
            -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source} opencl/overloads.h opencl/real.h cuda/c_names.h cuda/pair.h
    COMMENT "Building the built-ins of ${name}.cl" VERBATIM)
  set(bitcode ${bitcode} ${output} PARENT_SCOPE)
endfunction()

foreach(name IN ITEMS atomic convert integer native work_item)
  weft_add_builtins(opencl/${name} 32)
endforeach()
foreach(name IN ITEMS exact geometric store_half transcendental)
  weft_add_builtins(opencl/${name} 32)
  weft_add_builtins(opencl/${name} 64)
endforeach()
foreach(name IN ITEMS math norm rounding)
  weft_add_builtins(cuda/${name} 32)
  weft_add_builtins(cuda/${name} 64)
endforeach()
weft_add_builtins(cuda/bessel 64)
weft_add_builtins(cuda/packed 32)

# It takes the one source that it needs, so a change to a pass does not repack the library.
add_executable(weft-pack-builtins pack_builtins.cpp ../ir/bitcode.cpp)
weft_use_llvm(weft-pack-builtins)
set_target_properties(weft-pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

set(archive ${CMAKE_CURRENT_BINARY_DIR}/builtins.archive)
add_custom_command(OUTPUT ${archive}
  COMMAND weft-pack-builtins ${archive} ${WEFT_LIBCLC} ${bitcode}
  DEPENDS weft-pack-builtins ${WEFT_LIBCLC} ${bitcode}
  COMMENT "Packing the built-in library" VERBATIM)

weft_add_layer(weft_compiler_builtins SOURCES bind_coordinates.cpp link_builtins.cpp ${archive})
weft_use_llvm(weft_compiler_builtins)
set_source_files_properties(link_builtins.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_BUILTINS_ARCHIVE="${archive}" OBJECT_DEPENDS ${archive})
