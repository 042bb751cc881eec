weft_add_math_library(weft-random SOURCES generation.cpp kernel_tables.cpp settings.cpp
                      USES weft_math_random LINK_NAMES curand)
