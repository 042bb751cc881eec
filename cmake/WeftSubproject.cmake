# For FetchContent and add_subdirectory. The build tree has the layout of an installation, so the
# parent project gets the same targets as from find_package, and none of Weft's own flags.

include(WeftImports)

set(Weft_ICD_LIBRARY ${PROJECT_BINARY_DIR}/lib/libweft-opencl.so CACHE INTERNAL "")
set(Weft_CUDA_HOME ${PROJECT_BINARY_DIR}/cuda CACHE INTERNAL "")

# The folders of headers are made with the tools.
if(NOT WEFT_BUILD_TOOLS)
  return()
endif()

set(parts TOOLS)
if(WEFT_HAS_MPI)
  list(APPEND parts COMM)
endif()
if(TARGET weft-openmp)
  list(APPEND parts OPENMP)
endif()
_weft_import(${PROJECT_BINARY_DIR} ${Weft_CUDA_HOME} ${parts})

foreach(name IN ITEMS weft cudart sycl interop comm gslib command weftcc)
  if(TARGET Weft::${name})
    set_property(TARGET Weft::${name} PROPERTY IMPORTED_GLOBAL ON)
    add_dependencies(Weft::${name} weft-product)
  endif()
endforeach()
