# make WEFT=PREFIX OUT=BUILD_DIR builds the step's two programs, and writes nowhere else.
ifeq ($(and $(WEFT),$(OUT)),)
$(error give Weft's prefix and a build directory: make WEFT=PREFIX OUT=DIR)
endif

MPI_FLAGS := -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX $(shell pkg-config --cflags mpi-c)
MPI_LIBRARIES := $(shell pkg-config --libs mpi-c)

.PHONY: all
all: $(OUT)/captured $(OUT)/drained

$(OUT)/captured: captured.cu step.hpp $(WEFT)/libexec/weft/weft-compiler | $(OUT)
	$(WEFT)/bin/weftcc -O2 -std=c++20 -I../../../include $(MPI_FLAGS) $< -L$(WEFT)/lib -lweft-comm \
	  $(MPI_LIBRARIES) -o $@

# The C++ runtime is linked in privately: a platform may need a newer one than the system's.
$(OUT)/drained: drained.cpp step.hpp | $(OUT)
	$(CXX) -O2 -std=c++20 -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL $(MPI_FLAGS) $< \
	  -lOpenCL $(MPI_LIBRARIES) -o $@

$(OUT):
	mkdir -p $@
