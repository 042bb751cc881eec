# make WEFT=PREFIX OUT=BUILD_DIR builds the benchmarks of the math libraries, and writes nowhere else.
ifeq ($(and $(WEFT),$(OUT)),)
$(error give Weft's prefix and a build directory: make WEFT=PREFIX OUT=DIR)
endif

.PHONY: all
all: $(patsubst %.cpp,$(OUT)/%,$(wildcard *.cpp))

$(OUT)/gemm: FLAGS := -lcublas -lopenblas
$(OUT)/eigenproblems: FLAGS := -lcusolver -llapacke -lopenblas
$(OUT)/fft: FLAGS := -lcufft -lfftw3_threads -lfftw3f_threads -lfftw3 -lfftw3f
$(OUT)/sparse_solve: FLAGS := -lcusparse -isystem /usr/include/eigen3

$(OUT)/%: %.cpp compare.hpp | $(OUT)
	$(CXX) -std=c++20 -O3 -march=native -DNDEBUG -isystem $(WEFT)/cuda/include $< \
	  -L$(WEFT)/cuda/lib64 $(FLAGS) -lcudart -o $@

$(OUT):
	mkdir -p $@
