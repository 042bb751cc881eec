find_program(WEFT_OPENCL_COMPILER clang REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_TOOLS_BINARY_DIR})
find_file(WEFT_LIBCLC nvptx64--.bc REQUIRED PATH_SUFFIXES lib/clc share/clc
          DOC "libclc's target-neutral library")

# With the full header, defining one overload of a name does not hide the others.
set(opencl_flags
  -cl-no-stdinc -Xclang -finclude-default-header
  -target nvptx64-nvidia-cuda -nogpulib -cl-std=CL3.0 -O2 -Wall -Werror -fno-builtin
  -fno-convergent-functions -fno-vectorize -fno-slp-vectorize -ffp-contract=off
  -cl-fp32-correctly-rounded-divide-sqrt
  -Xclang -cl-ext=+all,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue)

# Compiles NAME.cl, where `Real` has that many bits, and adds it to `bitcode`. It depends on
# `headers`.
function(weft_add_builtins name real_bits)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
  string(MAKE_C_IDENTIFIER ${name}${real_bits} stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WEFT_OPENCL_COMPILER} ${opencl_flags} -DREAL_BITS=${real_bits}
            -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source} ${headers}
    COMMENT "Building the built-ins of ${name}.cl" VERBATIM)
  set(bitcode ${bitcode} ${output} PARENT_SCOPE)
endfunction()

# Packs `bitcode` into NAME.archive, and sets NAME_archive to its path.
function(weft_pack_builtins name)
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/${name}.archive)
  add_custom_command(OUTPUT ${archive}
    COMMAND weft-pack-builtins ${archive} ${bitcode}
    DEPENDS weft-pack-builtins ${bitcode}
    COMMENT "Packing ${name}.archive" VERBATIM)
  set(${name}_archive ${archive} PARENT_SCOPE)
endfunction()

set(headers opencl/half.h opencl/overloads.h opencl/pair.h opencl/real.h cuda/c_names.h)
set(bitcode ${WEFT_LIBCLC})
foreach(name IN ITEMS atomic convert half_data half_math image integer native work_item)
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
# With these flags, C++ has OpenCL C's types.
foreach(name IN ITEMS generic sub_group work_group)
  weft_add_device_library(opencl/${name} 70 -fsigned-char -fwrapv -fno-vectorize -fno-slp-vectorize
    -Xclang -fnative-half-type -Xclang -fnative-half-arguments-and-returns)
endforeach()
list(APPEND bitcode ${library})
weft_pack_builtins(builtins)

foreach(name IN ITEMS angle arithmetic coefficients exponential instructions logarithm)
  list(APPEND headers gpu/${name}.h)
endforeach()
set(bitcode "")
foreach(name IN ITEMS
    direct error_function exponential far_angle logarithm power rounding trigonometric)
  weft_add_builtins(gpu/${name} 32)
  weft_add_builtins(gpu/${name} 64)
endforeach()
weft_add_builtins(gpu/approximate 32)
weft_add_builtins(gpu/bessel 64)
weft_add_builtins(gpu/norm 32)
weft_add_builtins(gpu/gamma 64)
weft_pack_builtins(gpu)

# It takes the one source that it needs, so a change to a pass does not repack the library.
add_executable(weft-pack-builtins pack_builtins.cpp ../ir/bitcode.cpp)
weft_use_llvm(weft-pack-builtins)
set_target_properties(weft-pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

set(library "")
foreach(name IN ITEMS cpu driver gpu)
  weft_add_device_library(textures/${name} 70 -ffp-contract=on -fno-slp-vectorize -Os)
endforeach()

weft_add_layer(weft_compiler_builtins
  SOURCES bind_coordinates.cpp gpu_math.cpp link_builtins.cpp link_textures.cpp
          ${builtins_archive} ${gpu_archive} ${library}
  USES weft_compiler_ir)
set_source_files_properties(link_textures.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_TEXTURE_LIBRARY="${CMAKE_CURRENT_BINARY_DIR}" OBJECT_DEPENDS "${library}")
weft_use_llvm(weft_compiler_builtins)
set_property(SOURCE link_builtins.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_BUILTINS_ARCHIVE="${builtins_archive}" WEFT_GPU_ARCHIVE="${gpu_archive}")
set_property(SOURCE link_builtins.cpp PROPERTY OBJECT_DEPENDS ${builtins_archive} ${gpu_archive})
