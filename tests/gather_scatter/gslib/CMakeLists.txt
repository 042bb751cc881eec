weft_add_rank_program(gslib_test SOURCES calls_test.cpp LIBRARIES weft-gslib)
weft_add_rank_tests(gslib_test RANKS 1 3 SETUPS shm+plain)

# These are built as users build them, and so without a sanitizer's runtime.
if(WEFT_SANITIZE)
  return()
endif()

# For the GPU kit, which times it. Like the rest of bench/, it is not for clang-tidy.
add_executable(gsbench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/gsbench/gsbench.c)
target_compile_options(gsbench PRIVATE -O2)
target_link_libraries(gsbench PRIVATE weft-gslib weft_mpi m)
set_target_properties(gsbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR}
                      EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(device-suite-ranks gsbench)

weft_add_command_test(gslib_programs.build LABELS comm
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build.sh ${MPI_C_COMPILER} ${CMAKE_CURRENT_BINARY_DIR}
  ENVIRONMENT PKG_CONFIG_PATH=${PROJECT_BINARY_DIR}/lib/pkgconfig)
set(check COMMAND ${CMAKE_CURRENT_BINARY_DIR}/gsbench --check --strict)
weft_add_rank_tests(gsbench RANKS 3 SETUPS shm+mpi ${check})
weft_add_rank_tests(gsbench RANKS 1 2 3 5 8 SETUPS shm+ucx ucx tcp shm+plain plain LONG ${check})
set(fortran ${CMAKE_CURRENT_SOURCE_DIR}/run_fortran.sh)
weft_add_command_test(gslib_fortran LABELS comm ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE}
                      COMMAND ${fortran} ${WEFT_LAUNCH} ${CMAKE_CURRENT_BINARY_DIR}/fortran_test)

get_directory_property(tests TESTS)
list(FILTER tests INCLUDE REGEX "^gsbench|^gslib_fortran")
set_tests_properties(gslib_programs.build PROPERTIES FIXTURES_SETUP gslib_programs)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED gslib_programs)
