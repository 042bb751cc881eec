# weft_add_api_library(NAME MAP file...)
#
# A shared library that exports only what the version script MAP names.
function(weft_add_api_library name map)
  add_library(${name} SHARED ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${map})
  if(NOT WEFT_SANITIZE)  # A sanitizer's own functions come from the executable.
    target_link_options(${name} PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(${name} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON  # Otherwise CMake adds an empty entry: the working directory.
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${map})
endfunction()

add_subdirectory(cuda)
add_subdirectory(nvrtc)
add_subdirectory(opencl)
add_subdirectory(sycl)
add_subdirectory(interop)
if(WEFT_HAS_MPI)
  add_subdirectory(comm)
  add_subdirectory(gslib)
endif()
