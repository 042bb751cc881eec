# SYCL in kernels, with one file for each subject.
weft_add_sycl_test(sycl_kernels_test DEVICE
  SOURCES atomic_test.cpp forms_test.cpp groups_test.cpp matrix_test.cpp reduction_test.cpp)
weft_add_sycl_test(sycl_types_test DEVICE
  SOURCES builtin_test.cpp pointer_test.cpp scalar_test.cpp vec_test.cpp)
weft_add_sycl_test(sycl_standard_library_test DEVICE SOURCES standard_library_test.cpp)
