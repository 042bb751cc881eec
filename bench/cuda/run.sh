#!/usr/bin/env bash
# Usage: run.sh WEFT_PREFIX BUILD_DIR [NAME=VENDORS_DIR...]
# Runs the CUDA benchmarks, and the same chain of kernels on each OpenCL platform that is named.
set -euo pipefail

weft=$1
built=$2

"$weft/bin/weft" run "$built/languages" "$(dirname "$0")/../clbench/cases"
echo
OMP_WAIT_POLICY=passive "$built/triad"
echo
echo "overhead, microseconds"
"$built/overhead"
for peer in "${@:3}"; do
  OCL_ICD_VENDORS=${peer#*=} "$built/opencl_chain" | while read -r line; do
    echo "${peer%%=*}: $line"
  done
done
