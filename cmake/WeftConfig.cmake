# find_package(Weft). WeftImports.cmake lists what it defines. COMPONENTS comm asks for Weft::comm.

get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_weft_prefix "${_weft_prefix}/../../.." ABSOLUTE)

set(Weft_ICD_LIBRARY "${_weft_prefix}/lib/libweft-opencl.so")
set(Weft_CUDA_HOME "${_weft_prefix}/cuda")
if(EXISTS "${_weft_prefix}/weft-cuda")
  set(Weft_CUDA_HOME "${_weft_prefix}/weft-cuda")
endif()

set(_weft_parts "")
if(EXISTS "${_weft_prefix}/bin/weftcc")
  list(APPEND _weft_parts TOOLS)
endif()
if(EXISTS "${Weft_CUDA_HOME}/lib64/libweft-openmp.so")
  list(APPEND _weft_parts OPENMP)
endif()

set(Weft_comm_FOUND FALSE)
if(EXISTS "${_weft_prefix}/lib/libweft-comm.so")
  set(Weft_comm_FOUND TRUE)
  list(APPEND _weft_parts COMM)
elseif(Weft_FIND_REQUIRED_comm)
  set(Weft_FOUND FALSE)
  set(Weft_NOT_FOUND_MESSAGE "The Weft in ${_weft_prefix} was built without MPI, so it has no comm.")
endif()

if(NOT TARGET Weft::weft)
  include("${CMAKE_CURRENT_LIST_DIR}/WeftImports.cmake")
  _weft_import("${_weft_prefix}" "${Weft_CUDA_HOME}" ${_weft_parts})
endif()

unset(_weft_parts)
unset(_weft_prefix)
