# Short ways to the everyday jobs. CMake does the building: see CMakePresets.json.

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# With MPI=no, Weft is built without communication between ranks.
MPI ?= yes
# How hard xz works on the GPU kit, from 0 to 9.
XZ_LEVEL ?= 6

# Every goal shares this build, so that the compiler is only compiled once.
BUILD := build/release
LINTERS := build/linters/bin
NEED := @scripts/install-packages.sh
# Tests and examples need more packages, so they are off until a goal turns them on.
BARE = $(if $(wildcard $(BUILD)/build.ninja),,-DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_EXAMPLES=OFF)
NO_MPI = $(filter no,$(MPI))
WITH_MPI = -DCMAKE_DISABLE_FIND_PACKAGE_MPI=$(if $(NO_MPI),ON,OFF)
# An MPI that is there already is kept, and one from outside Debian is left to bring its own UCX.
MPICC = $(shell command -v mpicc)
RANKS = $(if $(NO_MPI),,$(if $(MPICC),$(if $(filter /usr/bin/% /bin/%,$(MPICC)),ucx),mpi ucx))
CXX_FILES = $(shell find src include tests examples -name '*.[ch]pp' -o -name '*.h' -o -name '*.cu')

# $(call configure,PRESET,OPTIONS) and $(call compile,PRESET[,TARGETS])
configure = @cmake --preset $(1) $(2) $(WITH_MPI) --log-level=NOTICE >/dev/null
compile = cmake --build --preset $(1) --parallel $(JOBS) $(if $(2),--target $(2))

.NOTPARALLEL:
.PHONY: help demo test test-long lint format install package bench gpu-kit clean
.PHONY: product everything style

help: ## List these goals
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-10s %s\n", $$1, $$2}'

demo: ## Build Weft, and run an OpenCL, a CUDA and a SYCL example with it
	$(NEED) build examples
	$(call configure,release,$(BARE) -DWEFT_BUILD_EXAMPLES=ON)
	$(call compile,release,weft-product mandelbulb)
	$(BUILD)/bin/weft run $(BUILD)/examples/mandelbulb build/mandelbulb.png
	$(BUILD)/bin/weftcc -O2 examples/heat.cu -o build/heat
	build/heat
	$(BUILD)/bin/weftcc -fsycl -O2 examples/coral.cpp -o build/coral
	build/coral

test: lint ## Check style, build, and run the quick tests
	ctest --preset release --parallel $(JOBS)

test-long: everything ## Run sanitizers, fuzzers, outside suites and package tests
	$(NEED) long package
	@failed=; ctest --preset long || failed=long; \
	for preset in asan tsan fuzz; do \
	  cmake --preset $$preset $(WITH_MPI) --log-level=WARNING >/dev/null && \
	  $(call compile,$$preset) && ctest --preset $$preset --parallel $(JOBS) || failed="$$failed $$preset"; \
	done; \
	test -z "$$failed" || { echo "These presets failed:" $$failed; exit 1; }

lint: style everything ## Check the style of C++, Python and shell
	$(LINTERS)/python scripts/tidy.py $(BUILD) --jobs $(JOBS)

format: $(LINTERS)/ruff ## Format C++ and Python in place
	@clang-format-22 -i $(CXX_FILES)
	$(LINTERS)/ruff format

install: product ## Install under PREFIX (/usr/local)
	cmake --install $(BUILD) --strip --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: product ## Make a .deb and a tarball in build/packages
	$(NEED) package
	cpack --config $(BUILD)/CPackConfig.cmake -B build/packages

bench: product ## Compare with MPI, UCX, PETSc, GSLIB=PREFIX, and PoCL and Intel or PEERS="NAME=DIR..."
	$(NEED) bench $(if $(RANKS),petsc)
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/clbench OUT="$(CURDIR)/build/clbench"
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/cuda WEFT="$(CURDIR)/$(BUILD)" \
	  OUT="$(CURDIR)/build/cuda-bench"
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/math WEFT="$(CURDIR)/$(BUILD)" \
	  OUT="$(CURDIR)/build/math-bench"
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/machine WEFT="$(CURDIR)/$(BUILD)" \
	  OUT="$(CURDIR)/build/machine-bench"
	bench/math/run.sh $(BUILD) build/math-bench
	$(BUILD)/bin/weft run --device cpu build/machine-bench/growth
	@# A missed aim fails this goal, but only after the chart is drawn, and never from older times.
	@rm -f build/clbench/times.json
	bench/compare-with-peers.sh $(BUILD) build/clbench/clbench build/cuda-bench $(PEERS); status=$$?; \
	$(BUILD)/bin/weft run --device cpu bench/machine/report.py build/clbench/times.json \
	  build/clbench/clbench build/machine-bench/ceilings build/performance.svg && exit $$status

gpu-kit: ## Pack Weft, the device suite and benchmarks for a bare GPU host, in build/gpu-kit
	$(NEED) build examples test $(RANKS)
	$(call configure,release,-DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_EXAMPLES=ON)
	$(call compile,release,weft-product device-suite device-suite-ranks)
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/clbench OUT="$(CURDIR)/build/clbench"
	@$(MAKE) --no-print-directory --silent -j$(JOBS) -C bench/gpu WEFT="$(CURDIR)/$(BUILD)" \
	  OUT="$(CURDIR)/build/gpu-bench"
	scripts/gpu_kit/pack.py $(BUILD) build/gpu-bench build/clbench/clbench build/gpu-kit \
	  --level $(XZ_LEVEL)

clean: ## Remove all that was built
	rm -rf build

product:
	$(NEED) build
	$(NEED) $(RANKS) || echo "Carrying on without those packages, which only ranks need."
	$(call configure,release,$(BARE))
	$(call compile,release,weft-product)

everything:
	$(NEED) build examples test $(RANKS)
	$(call configure,release,-DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_EXAMPLES=ON)
	$(call compile,release)

style: $(LINTERS)/ruff
	@echo clang-format-22 --dry-run; clang-format-22 --dry-run --Werror $(CXX_FILES)
	$(LINTERS)/python scripts/check_layers.py
	$(LINTERS)/ruff format --check
	$(LINTERS)/ruff check
	$(LINTERS)/mypy
	shellcheck .ci/run $(shell find scripts tests bench -name '*.sh')

# Debian 12 has no ruff.
$(LINTERS)/ruff: scripts/lint-requirements.txt | lint-packages
	python3 -m venv build/linters
	$(LINTERS)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.PHONY: lint-packages
lint-packages:
	$(NEED) lint
