#!/usr/bin/env bash
# Usage: [MPIEXEC=mpirun] run.sh BUILD_DIR [NAME=VENDORS_DIR...]
# Times a step of kernel, exchange and kernel on two ranks with a core each: as a graph on Weft, and
# with clFinish and MPI on each OpenCL platform that is named.
set -euo pipefail

built=$1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export POCL_CPU_MAX_CU_COUNT=1 # PoCL would start a thread for every core of the node.

on_two_ranks() {
  "${MPIEXEC:-mpirun}" -n 2 --bind-to core "$built/$2" | awk -v name="$1" '{ print name ": " $0 }'
}

echo "kernel, exchange, kernel: microseconds a step, and times the slower of Weft's"
{
  on_two_ranks weft captured
  for peer in "${@:2}"; do
    OCL_ICD_VENDORS=${peer#*=} on_two_ranks "${peer%%=*}" drained
  done
} | awk -F '\t' '
  { printf "%-36s %6d B %8.2f", $1, $2, $3 }
  /: graph/ { if ($3 > slower[$2]) slower[$2] = $3; print ""; next }
  { printf " %6.1fx\n", $3 / slower[$2] }'
