# Apart from the command, since it is optimised: a timeline can have millions of slices.
weft_add_layer(weft_timeline
  SOURCES clocks.cpp gather.cpp journal_reader.cpp meeting.cpp merge.cpp
          perfetto.cpp slices.cpp summary.cpp
  USES weft)
target_link_libraries(weft_timeline PRIVATE nlohmann_json::nlohmann_json)

target_sources(weft_command PRIVATE trace_command.cpp)
target_link_libraries(weft_command PRIVATE weft_timeline)
