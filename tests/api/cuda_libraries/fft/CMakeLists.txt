weft_add_library_test(fft_test weft-fft SOURCES plan_test.cpp transform_test.cpp)
set_property(TEST fft_test APPEND PROPERTY ENVIRONMENT WEFT_CPU_DEVICES=2)
