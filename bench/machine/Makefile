# make WEFT=PREFIX OUT=BUILD_DIR builds these benchmarks, and writes nowhere else.
ifeq ($(and $(WEFT),$(OUT)),)
$(error give Weft's prefix and a build directory: make WEFT=PREFIX OUT=DIR)
endif

.PHONY: all
all: $(OUT)/ceilings $(OUT)/growth

$(OUT)/ceilings: ceilings.cpp | $(OUT)
	$(CXX) -O2 -std=c++20 -march=native -ffp-contract=fast -fopenmp $< -o $@

$(OUT)/growth: growth.cu ../clbench/src/opencl.cpp | $(OUT)
	$(WEFT)/bin/weftcc -O2 -std=c++20 $^ -lOpenCL -o $@

$(OUT):
	mkdir -p $@
