add_executable(weft-assemble assemble.cpp)
target_include_directories(weft-assemble PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft-assemble PRIVATE weft_common weft_test_built_program)
set_target_properties(weft-assemble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

find_program(WEFT_PTXAS ptxas PATHS /usr/local/cuda/bin ENV CUDA_HOME PATH_SUFFIXES bin
             DOC "NVIDIA's assembler, which checks Weft's PTX")
set(tests ${PROJECT_SOURCE_DIR}/tests)
weft_add_command_test(ptxas_accepts_sources_and_stored_images
  COMMAND weft-assemble ${WEFT_PTXAS} ${tests}/cases ${tests}/image/fixtures
          ${tests}/tools/weftcc/fixtures ${PROJECT_SOURCE_DIR}/bench/clbench/cases
          ${PROJECT_SOURCE_DIR}/examples)
if(TARGET weftcc)
  weft_add_command_test(ptxas_accepts_test_programs
    COMMAND weft-assemble ${WEFT_PTXAS} ${WEFT_TEST_PROGRAM_DIR} LONG TIMEOUT 1800)
endif()
