add_library(weft_base INTERFACE)
target_link_libraries(weft_base INTERFACE weft_common)
