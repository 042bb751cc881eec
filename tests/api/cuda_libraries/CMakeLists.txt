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

add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(npp)
add_subdirectory(random)
add_subdirectory(solver)
add_subdirectory(sparse)
add_subdirectory(on_gpu)

if(WEFT_BUILD_TOOLS AND NOT WEFT_SANITIZE)  # The programs that it builds have no sanitizer.
  weft_add_command_test(cuda_library_headers_test
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/headers_test.py ${PROJECT_BINARY_DIR}
            ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER})
endif()
