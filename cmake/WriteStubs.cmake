# Writes OUTPUT.c and OUTPUT.map, which give a library the functions and versions that LIBRARY has.
# Those that match ONLY_BY_VERSION then answer only a reference that names their version.

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [A-Za-z0-9_]+@@[A-Za-z0-9_.]+" symbols "${listing}")
foreach(symbol IN LISTS symbols)
  string(REGEX MATCH "([^ ]+)@@(.+)" symbol "${symbol}")
  set(name ${CMAKE_MATCH_1})
  set(version ${CMAKE_MATCH_2})
  set(at @@)
  if(ONLY_BY_VERSION AND name MATCHES "${ONLY_BY_VERSION}")
    set(at @)
  endif()
  string(APPEND source "void stub_${name}(void) { __builtin_trap(); }\n"
                       "__asm__(\".symver stub_${name}, ${name}${at}${version}, remove\");\n")
  list(APPEND versions ${version})
endforeach()
list(REMOVE_DUPLICATES versions)
list(TRANSFORM versions APPEND " {}\;\n")
file(WRITE ${OUTPUT}.c "${source}")
file(WRITE ${OUTPUT}.map ${versions})
