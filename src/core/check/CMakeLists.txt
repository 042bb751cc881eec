target_sources(weft_core PRIVATE written_bytes.cpp)
