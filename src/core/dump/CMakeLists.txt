target_sources(weft_core PRIVATE census.cpp describe.cpp signal.cpp)
