add_executable(weft-pass weft_pass.cpp)
weft_use_llvm(weft-pass)
target_link_libraries(weft-pass PRIVATE weft_compiler_frontend weft_compiler_native)
set_target_properties(weft-pass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

find_program(WEFT_FILECHECK FileCheck-22 REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *.ll)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  weft_add_command_test(pass.${name}
    COMMAND ${CMAKE_COMMAND} -DOPT=$<TARGET_FILE:weft-pass> -DFILECHECK=${WEFT_FILECHECK}
            -DCASE=${case} -P ${PROJECT_SOURCE_DIR}/tests/compiler/spmd/passes/check.cmake)
endforeach()
