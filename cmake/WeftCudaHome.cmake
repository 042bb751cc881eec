# The folder that serves as CUDA_HOME, in the build tree. It is installed as it stands.

set(WEFT_CUDA_HOME ${PROJECT_BINARY_DIR}/cuda)
set(lib64 ${WEFT_CUDA_HOME}/lib64)

# CMake knows a toolkit by nvvm/libdevice, and Makefiles name lib64/stubs.
file(MAKE_DIRECTORY ${WEFT_CUDA_HOME}/bin ${WEFT_CUDA_HOME}/nvvm/libdevice ${lib64})
file(CREATE_LINK ../../bin/weftcc ${WEFT_CUDA_HOME}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/cuda ${WEFT_CUDA_HOME}/include SYMBOLIC)
file(CREATE_LINK lib64 ${WEFT_CUDA_HOME}/lib SYMBOLIC)
file(CREATE_LINK . ${lib64}/stubs SYMBOLIC)
file(CREATE_LINK ../../lib/libweft-cuda.so.${PROJECT_VERSION_MAJOR} ${lib64}/libweft-cuda.so SYMBOLIC)

# NVIDIA's names are linker scripts, so no program records them.
foreach(name IN ITEMS libcudart.so libcudart_static.a libcuda.so libnvToolsExt.so)
  file(CONFIGURE OUTPUT ${lib64}/${name} CONTENT
       "/* Weft's CUDA runtime. */\nINPUT(AS_NEEDED(libweft-cuda-here.so))\n")
endforeach()
foreach(name IN ITEMS libcudadevrt.a libculibos.a)
  file(CONFIGURE OUTPUT ${lib64}/${name} CONTENT "!<arch>\n")
endforeach()

# A program that g++ links with -lcudart has no run path, but must run with no variables set. The
# linker records the whole path of a library that has no soname. So this is such a library, and a
# filter: it has the runtime's symbols, and tells the loader to take them from the real one.
if(TARGET weft-cuda)
set(stubs ${PROJECT_BINARY_DIR}/cuda-stubs)
add_custom_command(OUTPUT ${stubs}.c ${stubs}.map
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:weft-cuda> -DOUTPUT=${stubs}
          -P ${CMAKE_CURRENT_LIST_DIR}/WriteStubs.cmake
  DEPENDS weft-cuda ${CMAKE_CURRENT_LIST_DIR}/WriteStubs.cmake VERBATIM)
add_library(weft-cuda-here MODULE ${stubs}.c)
target_link_libraries(weft-cuda-here PRIVATE weft-cuda)
target_link_options(weft-cuda-here PRIVATE
  LINKER:--version-script=${stubs}.map LINKER:--filter=$<TARGET_SONAME_FILE_NAME:weft-cuda>
  LINKER:--no-as-needed)
set_target_properties(weft-cuda-here PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${lib64} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../lib)

# All that building and running a CUDA program takes.
add_custom_target(weft-toolkit)
add_dependencies(weft-toolkit weftcc weft-compiler weft-cuda-here)
endif()

# weft_compile_cuda(VARIABLE NAME SOURCES file... [FLAGS flag...])
#
# Compiles each source with weftcc, and sets VARIABLE to the objects, for the target NAME.
function(weft_compile_cuda variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;FLAGS")
  set(compiler weft-compiler ${PROJECT_BINARY_DIR}/libexec/weft/weft-compiler)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${file}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND weftcc -std=c++20 -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
              -Werror all-warnings ${arg_FLAGS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} weftcc ${compiler} DEPFILE ${object}.d
      COMMENT "Building CUDA object ${name}.${file}.o" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  if("-rdc=true" IN_LIST arg_FLAGS)
    set(linked ${CMAKE_CURRENT_BINARY_DIR}/${name}.device-link.o)
    add_custom_command(OUTPUT ${linked} COMMAND weftcc -dlink ${objects} -o ${linked}
                       DEPENDS ${objects} VERBATIM)
    list(APPEND objects ${linked})
  endif()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()
