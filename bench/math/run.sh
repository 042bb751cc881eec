#!/usr/bin/env bash
# Usage: run.sh WEFT_PREFIX BUILT_BENCHMARKS
# Compares the math libraries with OpenBLAS, FFTW, Eigen, LAPACK and SciPy, on the CPU.
set -euo pipefail

export WEFT_DEVICE=cpu
for benchmark in gemm fft sparse_solve eigenproblems; do
  "$2/$benchmark"
done
/usr/bin/python3 "$(dirname "$0")/distance.py" "$1" # Debian's SciPy is for Debian's Python.
echo
