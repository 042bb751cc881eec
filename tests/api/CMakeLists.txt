add_subdirectory(cuda)
add_subdirectory(opencl)
add_subdirectory(sycl)
