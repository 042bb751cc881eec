# make WEFT=PREFIX OUT=BUILD_DIR builds the CUDA benchmarks, and writes nowhere else.
ifeq ($(and $(WEFT),$(OUT)),)
$(error give Weft's prefix and a build directory: make WEFT=PREFIX OUT=DIR)
endif

WEFTCC := $(WEFT)/bin/weftcc -O2 -std=c++20
SHARED := $(wildcard *.hpp *.cuh) $(WEFT)/libexec/weft/weft-compiler

.PHONY: all
all: $(addprefix $(OUT)/,languages triad overhead opencl_chain)

$(OUT)/languages: LIBRARIES := $(OUT)/sycl_kernels.o -lOpenCL
$(OUT)/languages: $(OUT)/sycl_kernels.o
$(OUT)/triad: LIBRARIES := $(OUT)/openmp_triad.o -lgomp
$(OUT)/triad: $(OUT)/openmp_triad.o

$(OUT)/%: %.cu $(SHARED) | $(OUT)
	$(WEFTCC) $< $(LIBRARIES) -o $@

$(OUT)/sycl_kernels.o: sycl_kernels.cpp $(SHARED) | $(OUT)
	$(WEFTCC) -fsycl -c $< -o $@

$(OUT)/openmp_triad.o: openmp_triad.cpp | $(OUT)
	$(CXX) -O3 -march=native -fopenmp -c $< -o $@

# The C++ runtime is linked in privately: a platform may need a newer one than the system's.
$(OUT)/opencl_chain: opencl_chain.cpp ../clbench/src/opencl.cpp overhead.hpp | $(OUT)
	$(CXX) -O2 -std=c++20 -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL \
	  $(filter %.cpp,$^) -lOpenCL -o $@

$(OUT):
	mkdir -p $@
