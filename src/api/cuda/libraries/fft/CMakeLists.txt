weft_add_math_library(weft-fft SOURCES entries.cpp plan.cpp request.cpp USES weft_math_fft
                      LINK_NAMES cufft)
