set(originals ${CMAKE_CURRENT_BINARY_DIR}/originals)
add_library(mock_cublas SHARED mock_cublas.cpp)
target_link_libraries(mock_cublas PRIVATE weft_common weft-driver)
set_target_properties(mock_cublas PROPERTIES
                      OUTPUT_NAME cublas SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${originals})
file(MAKE_DIRECTORY ${originals})
file(CREATE_LINK libcublas.so.13 ${originals}/libcublasLt.so.12 SYMBOLIC)

weft_add_test(cuda_originals_test SOURCES originals_test.cpp
  LIBRARIES weft-dense weft-sparse weft-cuda DEPENDS mock_cublas
  ENVIRONMENT WEFT_DEVICE=nvidia LD_LIBRARY_PATH=$<TARGET_FILE_DIR:weft-driver>
              WEFT_NVIDIA_LIBRARIES=${originals})
