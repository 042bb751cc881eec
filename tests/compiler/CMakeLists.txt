add_subdirectory(support)
add_subdirectory(builtins)
add_subdirectory(frontend)
add_subdirectory(spmd)
