# find_package(Weft) defines:
#
#   Weft::weft           the runtime library
#   Weft::command        the weft command, if it was installed
#   Weft_ICD_LIBRARY     the OpenCL platform, for a loader
#   Weft_CUDA_HOME       the folder whose bin/nvcc builds CUDA programs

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

unset(_weft_prefix)
