# FFTW is under the GPL, so it stays a shared library that only weft-fft links. Another library with
# its interface can take its place.
find_path(WEFT_FFTW_HEADERS fftw3.h REQUIRED)
find_library(WEFT_FFTW_DOUBLE libfftw3.so REQUIRED)
find_library(WEFT_FFTW_SINGLE libfftw3f.so REQUIRED)

weft_add_math(weft_math_fft
  SOURCES choose_stage.cpp kernel.cpp long_stages.cpp shape.cpp tiled_stages.cpp transform.cpp)
target_include_directories(weft_math_fft SYSTEM PRIVATE ${WEFT_FFTW_HEADERS})
target_link_libraries(weft_math_fft PRIVATE ${WEFT_FFTW_DOUBLE} ${WEFT_FFTW_SINGLE})
