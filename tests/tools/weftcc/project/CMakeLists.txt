# A user's project, which knows nothing of Weft.
cmake_minimum_required(VERSION 3.20)
project(User LANGUAGES CXX CUDA)

find_package(CUDAToolkit 12.8 REQUIRED)

add_library(library STATIC relocatable_library.cu)
add_executable(separable relocatable_main.cu)
target_link_libraries(separable PRIVATE library)
set_target_properties(library separable PROPERTIES
                      CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "52;80")

add_executable(host_only host_only.cpp)
target_link_libraries(host_only PRIVATE CUDA::cudart CUDA::cuda_driver)

add_executable(print_ptx print_ptx.cpp)
target_link_libraries(print_ptx PRIVATE CUDA::nvrtc)
target_compile_features(print_ptx PRIVATE cxx_std_17)

add_executable(math_libraries math_libraries.cpp)
target_link_libraries(math_libraries PRIVATE
  CUDA::cudart CUDA::cublas CUDA::cufft CUDA::curand CUDA::cusolver CUDA::cusparse CUDA::nppif)
