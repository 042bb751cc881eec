#!/bin/sh
# Usage: run_fortran.sh LAUNCH PROGRAM
set -eu

launch=$1 program=$2
[ -e "$program" ] || { echo "There is no Fortran compiler for this MPI." && exit 77; }
export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive

"$launch" 3 shm+mpi "$program"

refuses() {
  output=$("$launch" 2 shm+mpi "$program" "$1" 2>&1) && echo "$1 was not refused" && exit 1
  echo "$output" | grep -F "$2" || { echo "$output" && exit 1; }
}
refuses length 'weft: gs_t%op: the array has 3 values, which are not whole fields of 4 points'
refuses handle 'weft: gs_op: 99 is not a handle from gs_setup'
refuses disagreement 'weft: gs_op: the gather-scatters do not match'
