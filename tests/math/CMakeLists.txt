weft_add_test(math_test SOURCES parallel_test.cpp LIBRARIES weft_math weft
              ENVIRONMENT WEFT_CPU_THREADS=3)
