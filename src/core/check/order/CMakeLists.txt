target_sources(weft_core PRIVATE
  archive.cpp byte_set.cpp command_footprint.cpp footprint.cpp order.cpp record.cpp)
