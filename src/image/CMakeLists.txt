add_library(weft_image INTERFACE)
target_link_libraries(weft_image INTERFACE weft_base)
