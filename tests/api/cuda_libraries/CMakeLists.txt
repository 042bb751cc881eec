if(WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

# weft_add_library_test(NAME LIBRARY [...as weft_add_test])
#
# A test of one of CUDA's libraries through its C API, on the CPU. Three threads divide work unevenly.
function(weft_add_library_test name library)
  weft_add_test(${name} ${ARGN} LIBRARIES ${library} weft-cuda
                ENVIRONMENT WEFT_LOG=error WEFT_CPU_THREADS=3)
endfunction()

foreach(folder IN ITEMS blas fft npp random solver sparse)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
