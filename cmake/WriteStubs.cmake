# Writes OUTPUT.c and OUTPUT.map, which give a library the same functions and versions as LIBRARY.

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [A-Za-z0-9_]+@@[A-Za-z0-9_.]+" symbols "${listing}")
foreach(symbol IN LISTS symbols)
  string(REGEX MATCH "([^ ]+)@@(.+)" symbol "${symbol}")
  string(APPEND source "void ${CMAKE_MATCH_1}(void) { __builtin_trap(); }\n")
  string(APPEND names_in_${CMAKE_MATCH_2} "  ${CMAKE_MATCH_1};\n")
  list(APPEND versions ${CMAKE_MATCH_2})
endforeach()
list(REMOVE_DUPLICATES versions)
foreach(version IN LISTS versions)
  string(APPEND map "${version} {\n${names_in_${version}}};\n")
endforeach()
file(WRITE ${OUTPUT}.c "${source}")
file(WRITE ${OUTPUT}.map "${map}")
