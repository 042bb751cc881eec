# Each file is a kernel with its inputs and expected outputs, in the format of piglit's
# cl-program-tester.

find_program(CL_PROGRAM_TESTER cl-program-tester
             HINTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit/bin REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *.cl)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  weft_add_command_test(case/${name} COMMAND ${CL_PROGRAM_TESTER} ${case})
  # The tester also exits with 0 when it skips.
  set_tests_properties(case/${name} PROPERTIES PASS_REGULAR_EXPRESSION "{\"result\": \"pass\" ?}"
                       FAIL_REGULAR_EXPRESSION "\" ?: \"(skip|fail)\"")
endforeach()
