target_sources(weft_core PRIVATE byte_set.cpp footprint.cpp order.cpp)
