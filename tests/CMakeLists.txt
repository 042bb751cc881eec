include(WeftTesting)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(runtime)
add_subdirectory(compiler)
if(WEFT_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(WEFT_BUILD_EXAMPLES)
  weft_add_command_test(demo COMMAND mandelbulb ${CMAKE_CURRENT_BINARY_DIR}/mandelbulb.png)
endif()

# The system's programs cannot load a library that was built with a sanitizer.
if(NOT WEFT_SANITIZE)
  add_subdirectory(cases)
  add_subdirectory(outside)
  if(WEFT_BUILD_TOOLS)
    add_subdirectory(package)
  endif()
endif()
