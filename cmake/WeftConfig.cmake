# find_package(Weft) defines:
#
#   Weft::weft           the runtime library
#   Weft::comm           <weft/comm.hpp>, if Weft was built with MPI. COMPONENTS comm asks for it
#   Weft::gslib          gslib.h, if there is Weft::comm. The program links MPI too
#   Weft::sycl           SYCL's headers and library, for host code
#   Weft::interop        <weft/interop.hpp>
#   Weft::command        the weft command, if it was installed
#   Weft_ICD_LIBRARY     the OpenCL platform, for a loader
#   Weft_CUDA_HOME       the folder whose bin/nvcc builds CUDA programs
#   add_sycl_to_target   builds a target's kernels. WeftSycl.cmake describes it

get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_weft_prefix "${_weft_prefix}/../../.." ABSOLUTE)

set(Weft_ICD_LIBRARY "${_weft_prefix}/lib/libweft-opencl.so")
set(Weft_CUDA_HOME "${_weft_prefix}/cuda")
if(EXISTS "${_weft_prefix}/weft-cuda")
  set(Weft_CUDA_HOME "${_weft_prefix}/weft-cuda")
endif()

if(NOT TARGET Weft::weft)
  add_library(Weft::weft SHARED IMPORTED)
  set_target_properties(Weft::weft PROPERTIES IMPORTED_LOCATION "${_weft_prefix}/lib/libweft.so")
endif()
if(NOT TARGET Weft::command AND EXISTS "${_weft_prefix}/bin/weft")
  add_executable(Weft::command IMPORTED)
  set_target_properties(Weft::command PROPERTIES IMPORTED_LOCATION "${_weft_prefix}/bin/weft")
endif()

if(NOT TARGET Weft::interop)
  add_library(Weft::interop SHARED IMPORTED)
  set_target_properties(Weft::interop PROPERTIES
    IMPORTED_LOCATION "${_weft_prefix}/lib/libweft-interop.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()

if(NOT TARGET Weft::sycl)
  add_library(Weft::sycl SHARED IMPORTED)
  set_target_properties(Weft::sycl PROPERTIES
    IMPORTED_LOCATION "${_weft_prefix}/lib/libweft-sycl.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include/weft-sycl;${Weft_CUDA_HOME}/extras"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    WEFT_COMPILER "${_weft_prefix}/bin/weftcc"
    WEFT_OPENMP_LIBRARY "${Weft_CUDA_HOME}/lib64/libweft-openmp.so")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/WeftSycl.cmake")

set(Weft_comm_FOUND FALSE)
if(EXISTS "${_weft_prefix}/lib/libweft-comm.so")
  set(Weft_comm_FOUND TRUE)
  if(NOT TARGET Weft::comm)
    add_library(Weft::comm SHARED IMPORTED)
    set_target_properties(Weft::comm PROPERTIES
                          IMPORTED_LOCATION "${_weft_prefix}/lib/libweft-comm.so"
                          INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include"
                          INTERFACE_COMPILE_FEATURES cxx_std_20)
    if(CMAKE_CUDA_COMPILER_LOADED)
      target_compile_features(Weft::comm INTERFACE cuda_std_20)
    endif()
    add_library(Weft::gslib SHARED IMPORTED)
    set_target_properties(Weft::gslib PROPERTIES
                          IMPORTED_LOCATION "${_weft_prefix}/lib/libweft-gslib.so"
                          INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include/weft-gslib")
  endif()
elseif(Weft_FIND_REQUIRED_comm)
  set(Weft_FOUND FALSE)
  set(Weft_NOT_FOUND_MESSAGE "The Weft in ${_weft_prefix} was built without MPI, so it has no comm.")
endif()

unset(_weft_prefix)
