# Each file is a kernel with its inputs and expected outputs, in the format of piglit's
# cl-program-tester.

find_program(CL_PROGRAM_TESTER cl-program-tester
             HINTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit/bin REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *.cl)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  # The tester also exits with 0 when it skips.
  weft_add_command_test(case/${name} DEVICE COMMAND ${CL_PROGRAM_TESTER} ${case}
                        PRINTS "{\"result\": \"pass\" ?}" NEVER_PRINTS "\" ?: \"(skip|fail)\"")
endforeach()
