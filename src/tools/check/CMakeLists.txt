target_sources(weft_command PRIVATE check.cpp gathering.cpp verdict.cpp)
