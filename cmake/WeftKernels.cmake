# How the project's own CUDA and SYCL sources are compiled, by the weftcc of the build tree.

# SYCL's headers, where weftcc looks for them.
set(WEFT_SYCL_HEADERS ${PROJECT_BINARY_DIR}/include/weft-sycl)
file(MAKE_DIRECTORY ${WEFT_SYCL_HEADERS})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/sycl ${WEFT_SYCL_HEADERS}/sycl SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/CL ${WEFT_SYCL_HEADERS}/CL SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/tools/weftcc/sycl/unit.h
     ${WEFT_SYCL_HEADERS}/__weftcc_unit.h SYMBOLIC)

function(weft_compile_kernels language variable name)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;FLAGS")
  set(compiler weft-compiler ${PROJECT_BINARY_DIR}/libexec/weft/weft-compiler)
  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${file}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND weftcc ${arg_FLAGS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} weftcc ${compiler} DEPFILE ${object}.d
      COMMENT "Building ${language} object ${name}.${file}.o" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# weft_compile_cuda(VARIABLE NAME SOURCES file... [FLAGS flag...])
#
# Compiles each source with weftcc, and sets VARIABLE to the objects, for the target NAME.
function(weft_compile_cuda variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;FLAGS")
  weft_compile_kernels(CUDA objects ${name} SOURCES ${arg_SOURCES}
    FLAGS -std=c++20 -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers -Werror all-warnings
          ${arg_FLAGS})
  if("-rdc=true" IN_LIST arg_FLAGS)
    set(linked ${CMAKE_CURRENT_BINARY_DIR}/${name}.device-link.o)
    add_custom_command(OUTPUT ${linked} COMMAND weftcc -dlink ${objects} -o ${linked}
                       DEPENDS ${objects} VERBATIM)
    list(APPEND objects ${linked})
  endif()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# weft_compile_sycl(VARIABLE NAME SOURCES file... [FLAGS flag...])
#
# The same for SYCL, with Clang's flags. Host code has the build's sanitizers.
function(weft_compile_sycl variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;FLAGS")
  set(flags -fsycl -std=c++20 -Wall -Wextra -Wno-missing-field-initializers -Werror)
  if(WEFT_SANITIZE)
    list(APPEND flags -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -gline-tables-only)
  endif()
  weft_compile_kernels(SYCL objects ${name} SOURCES ${arg_SOURCES} FLAGS ${flags} ${arg_FLAGS})
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()
