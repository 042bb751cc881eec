# What find_package(Weft) and FetchContent give a project:
#
#   Weft::weft           the runtime library
#   Weft::cudart         CUDA's headers and runtime, for host code
#   Weft::sycl           the same for SYCL
#   Weft::interop        <weft/interop.hpp>
#   Weft::comm           <weft/comm.hpp>, if Weft was built with MPI
#   Weft::gslib          gslib.h, if there is Weft::comm. The program links MPI too
#   Weft::command        the weft command, if the tools were built
#   Weft::weftcc         likewise
#   Weft_ICD_LIBRARY     the OpenCL platform, for a loader
#   Weft_CUDA_HOME       the folder whose bin/nvcc builds CUDA programs
#   add_cuda_to_target   builds a target's kernels, as does add_sycl_to_target

include("${CMAKE_CURRENT_LIST_DIR}/WeftCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WeftSycl.cmake")

function(_weft_import_library name file)
  add_library(Weft::${name} SHARED IMPORTED)
  set_target_properties(Weft::${name} PROPERTIES IMPORTED_LOCATION "${file}")
  set_property(TARGET Weft::${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${ARGN})
endfunction()

# _weft_import(PREFIX CUDA_HOME [TOOLS] [COMM] [OPENMP]). The flags name the parts that PREFIX has.
function(_weft_import prefix cuda_home)
  cmake_parse_arguments(PARSE_ARGV 2 has "TOOLS;COMM;OPENMP" "" "")
  _weft_import_library(weft "${prefix}/lib/libweft.so")
  _weft_import_library(interop "${prefix}/lib/libweft-interop.so" "${prefix}/include")
  _weft_import_library(sycl "${prefix}/lib/libweft-sycl.so" "${prefix}/include/weft-sycl"
                       "${cuda_home}/extras")
  set_target_properties(Weft::interop Weft::sycl PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_17)
  if(has_OPENMP)
    set_property(TARGET Weft::sycl PROPERTY WEFT_OPENMP_LIBRARY "${cuda_home}/lib64/libweft-openmp.so")
  endif()

  if(has_TOOLS)
    _weft_import_library(cudart "${prefix}/lib/libweft-cuda.so" "${cuda_home}/include")
    add_executable(Weft::command IMPORTED)
    add_executable(Weft::weftcc IMPORTED)
    set_property(TARGET Weft::command PROPERTY IMPORTED_LOCATION "${prefix}/bin/weft")
    set_property(TARGET Weft::weftcc PROPERTY IMPORTED_LOCATION "${prefix}/bin/weftcc")
  endif()

  if(has_COMM)
    _weft_import_library(comm "${prefix}/lib/libweft-comm.so" "${prefix}/include")
    _weft_import_library(gslib "${prefix}/lib/libweft-gslib.so" "${prefix}/include/weft-gslib")
    target_compile_features(Weft::comm INTERFACE cxx_std_20)
    if(CMAKE_CUDA_COMPILER_LOADED)
      target_compile_features(Weft::comm INTERFACE cuda_std_20)
    endif()
  endif()
endfunction()
