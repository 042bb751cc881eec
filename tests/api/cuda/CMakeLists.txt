if(NOT TARGET weftcc OR WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

weft_compile_cuda(kernels cuda_test SOURCES kernels.cu FLAGS -I${PROJECT_SOURCE_DIR}/tests)
weft_add_test(cuda_test DEVICE
  SOURCES device_test.cpp ipc_test.cpp launch_test.cpp memory_test.cpp stream_test.cpp ${kernels}
          registration_test.cpp capture_test.cpp graph_test.cpp pool_test.cpp library_call_test.cpp
  LIBRARIES weft_test_device weft-cuda)

if(NOT WEFT_SANITIZE)  # The programs that it builds have no sanitizer.
  weft_add_command_test(cuda_programs_test
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py
            $<TARGET_FILE:weftcc> $<TARGET_FILE:weft-cuda> ${CMAKE_C_COMPILER})

  weft_compile_cuda(library cuda_lifetime_library SOURCES lifetime_library.cu
                    FLAGS -Xcompiler=-fPIC)
  add_library(cuda_lifetime_library MODULE ${library})
  target_link_libraries(cuda_lifetime_library PRIVATE weft-cuda)
  set_target_properties(cuda_lifetime_library PROPERTIES
                        LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
  weft_add_cuda_program(cuda_lifetime SOURCES lifetime.cu FLAGS --default-stream per-thread
                        LIBRARIES ${CMAKE_DL_LIBS})
  add_dependencies(cuda_lifetime cuda_lifetime_library)
  weft_add_command_test(cuda_lifetime DEVICE
    COMMAND cuda_lifetime $<TARGET_FILE:cuda_lifetime_library>
    PRINTS "1: stage 1.2: stage 2.3: stage 3.library 11.library 11.capa.*4: stage 4.5: stage 5")
endif()
