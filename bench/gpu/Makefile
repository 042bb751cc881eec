# make WEFT=PREFIX OUT=BUILD_DIR builds each program as BUILD_DIR/weft/NAME, and as
# BUILD_DIR/nvidia/NAME if there is an nvcc. It writes nowhere else.
ifeq ($(OUT),)
$(error give Weft's prefix and a build directory: make WEFT=PREFIX OUT=DIR)
endif

# Weft's own nvcc has no ptxas beside it.
NVCC ?= $(firstword $(foreach folder,$(subst :, ,$(PATH)) /usr/local/cuda/bin,\
          $(and $(wildcard $(folder)/ptxas),$(wildcard $(folder)/nvcc))))
# Other GPUs get the PTX, which the driver compiles.
NVCC_ARCH ?= -gencode arch=compute_90,code=sm_90 -gencode arch=compute_75,code=compute_75

FLAGS := -O2 -std=c++20
PROGRAMS := kernels bandwidth launch
SHARED := $(wildcard *.cuh) ../cuda/kernels.cuh

.PHONY: all weft nvidia
all: weft $(if $(NVCC),nvidia)
weft: $(addprefix $(OUT)/weft/,$(PROGRAMS) opencl_kernels)
nvidia: $(addprefix $(OUT)/nvidia/,$(PROGRAMS))

$(OUT)/weft/opencl_kernels: EXTRA := -lOpenCL
$(OUT)/nvidia/launch: EXTRA := -DWITH_DRIVER -lcuda

$(OUT)/weft/%: %.cu $(SHARED) $(WEFT)/libexec/weft/weft-compiler
	@mkdir -p $(@D)
	$(WEFT)/bin/weftcc $(FLAGS) $< $(EXTRA) -o $@

$(OUT)/nvidia/%: %.cu $(SHARED)
	$(if $(NVCC),,$(error there is no nvcc: name one with NVCC=PATH))
	@mkdir -p $(@D)
	$(NVCC) $(FLAGS) $(NVCC_ARCH) $< $(EXTRA) -o $@
