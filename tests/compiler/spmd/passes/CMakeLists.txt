add_executable(weft-opt weft_opt.cpp)
weft_use_llvm(weft-opt)
target_link_libraries(weft-opt PRIVATE weft_compiler_cpu)
set_target_properties(weft-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

find_program(WEFT_FILECHECK FileCheck-22 REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *.ll)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  weft_add_command_test(pass.${name}
    COMMAND ${CMAKE_COMMAND} -DOPT=$<TARGET_FILE:weft-opt> -DFILECHECK=${WEFT_FILECHECK}
            -DCASE=${case} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
endforeach()
