# The folder that serves as CUDA_HOME, in the build tree. It is installed as it stands.

set(WEFT_CUDA_HOME ${PROJECT_BINARY_DIR}/cuda)
set(lib64 ${WEFT_CUDA_HOME}/lib64)

# CMake knows a toolkit by nvvm/libdevice, and Makefiles name lib64/stubs.
file(MAKE_DIRECTORY ${WEFT_CUDA_HOME}/bin ${WEFT_CUDA_HOME}/nvvm/libdevice ${lib64}/stubs)
file(CREATE_LINK ../../bin/weftcc ${WEFT_CUDA_HOME}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/cuda ${WEFT_CUDA_HOME}/include SYMBOLIC)
file(CREATE_LINK lib64 ${WEFT_CUDA_HOME}/lib SYMBOLIC)
file(CREATE_LINK ../../lib/libweft-cuda.so.${PROJECT_VERSION_MAJOR} ${lib64}/libweft-cuda.so SYMBOLIC)

# Makes lib64/libNAME.so, with empty functions in place of those in `library`.
function(weft_add_stubs name library)
  set(stubs ${PROJECT_BINARY_DIR}/${name})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteStubs.cmake)
  add_custom_command(OUTPUT ${stubs}.c ${stubs}.map
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=${library} -DOUTPUT=${stubs} ${ARGN}
            -P ${script}
    DEPENDS ${library} ${script} VERBATIM)
  add_library(${name} MODULE ${stubs}.c)
  target_link_options(${name} PRIVATE LINKER:--version-script=${stubs}.map)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${lib64})
  add_dependencies(weft-toolkit ${name})
endfunction()

# A program that g++ links with -lcudart has no run path, but must run with no variables set. The
# linker records the whole path of a library that has no soname. So libLIBRARY-here.so is such a
# library, and a filter: it tells the loader to take its symbols from the real one.
function(weft_add_filter library)
  weft_add_stubs(${library}-here $<TARGET_FILE:${library}>)
  target_link_libraries(${library}-here PRIVATE ${library})
  target_link_options(${library}-here PRIVATE
    LINKER:--filter=$<TARGET_SONAME_FILE_NAME:${library}> LINKER:--no-as-needed)
  set_target_properties(${library}-here PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../lib)
endfunction()

# NVIDIA's names are linker scripts, so no program records them.
function(weft_add_link_names)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FILES;FOR")
  list(JOIN arg_FOR ".so lib" libraries)
  foreach(name IN LISTS arg_FILES)
    file(CONFIGURE OUTPUT ${lib64}/${name} CONTENT "INPUT(AS_NEEDED(lib${libraries}.so))\n")
  endforeach()
endfunction()

# All that building and running a CUDA or SYCL program takes.
add_custom_target(weft-toolkit)
add_dependencies(weft-toolkit weftcc weft-compiler weft-driver weft-interop weft-sycl)

# Through these, weftcc finds <weft/...>, -lweft-interop and -lweft-comm.
file(MAKE_DIRECTORY ${WEFT_CUDA_HOME}/extras ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/weft ${PROJECT_BINARY_DIR}/include/weft SYMBOLIC)
file(CREATE_LINK ../../include/weft ${WEFT_CUDA_HOME}/extras/weft SYMBOLIC)
file(CREATE_LINK ../../lib/libweft-interop.so ${lib64}/libweft-interop.so SYMBOLIC)
if(WEFT_HAS_MPI)
  file(CREATE_LINK ../../lib/libweft-comm.so ${lib64}/libweft-comm.so SYMBOLIC)
  add_dependencies(weft-toolkit weft-comm weft-gslib)
else()
  file(REMOVE ${lib64}/libweft-comm.so)
endif()

weft_add_filter(weft-cuda)
set(runtime weft-cuda-here)

# OpenMP in a CUDA file needs LLVM's runtime, which g++ does not link. This brings it in for such
# files alone. The runtime's packages exclude each other, so Weft depends on none of them.
find_library(WEFT_OPENMP_RUNTIME libomp.so.5)
if(WEFT_OPENMP_RUNTIME)
  weft_add_stubs(weft-openmp ${WEFT_OPENMP_RUNTIME} "-DONLY_BY_VERSION=^[^_]")
  target_link_options(weft-openmp PRIVATE LINKER:-soname,libomp.so.5)
  list(APPEND runtime weft-openmp)
endif()

weft_add_link_names(FILES libcudart.so libcudart_static.a libnvToolsExt.so FOR ${runtime})

# The driver API is only for those who ask, as with nvcc.
weft_add_filter(weft-cuda-driver)
weft_add_link_names(FILES libcuda.so FOR ${runtime} weft-cuda-driver-here)
file(CONFIGURE OUTPUT ${lib64}/stubs/libcuda.so CONTENT "INPUT(../libcuda.so)\n")

get_property(WEFT_MATH_LIBRARIES GLOBAL PROPERTY WEFT_MATH_LIBRARIES)
foreach(library IN LISTS WEFT_MATH_LIBRARIES)
  weft_add_filter(${library})
  get_target_property(names ${library} WEFT_LINK_NAMES)
  foreach(name IN LISTS names)
    weft_add_link_names(FILES lib${name}.so lib${name}_static.a FOR ${library}-here)
  endforeach()
endforeach()

# NVRTC's device pass is weftcc, under another name.
weft_add_filter(weft-nvrtc)
weft_add_link_names(FILES libnvrtc.so libnvrtc_static.a FOR weft-nvrtc-here)
file(MAKE_DIRECTORY ${WEFT_CUDA_HOME}/nvvm/bin)
file(CREATE_LINK ../../../bin/weftcc ${WEFT_CUDA_HOME}/nvvm/bin/weft-rtc SYMBOLIC)

foreach(name IN ITEMS libcudadevrt.a libculibos.a libnvrtc-builtins_static.a)
  file(CONFIGURE OUTPUT ${lib64}/${name} CONTENT "!<arch>\n")
endforeach()
