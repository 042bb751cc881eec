# Each routine's folder links this. It leaves the runtime to them, which must all share one.
weft_add_layer(weft_math SOURCES parallel.cpp)

# weft_add_math(NAME SOURCES file... [USES target...])
#
# The routines of one folder. Their loops are worth more of the optimiser's time.
function(weft_add_math name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  weft_add_layer(${name} SOURCES ${arg_SOURCES} USES weft_math ${arg_USES})
  target_compile_options(${name} PRIVATE -fno-math-errno)
endfunction()

add_subdirectory(dense)
add_subdirectory(distance)
add_subdirectory(fft)
add_subdirectory(random)
add_subdirectory(solver)
add_subdirectory(sparse)
