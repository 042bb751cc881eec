set(python ${Python3_EXECUTABLE} -B)
set(build WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR})

weft_add_command_test(manual_reference ENVIRONMENT ${build}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.py)
if(WEFT_HAS_MPI)  # Many of the examples have ranks.
  weft_add_command_test(manual_examples LONG TIMEOUT 1800 ENVIRONMENT ${build}
                        COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py)
endif()
