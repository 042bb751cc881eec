add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(compiler)
add_subdirectory(runtime)
