include(WeftTesting)

add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(runtime)
add_subdirectory(compiler)
