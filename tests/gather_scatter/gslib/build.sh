#!/bin/sh
# Usage: build.sh MPICC FOLDER
# Builds gsbench and the Fortran test into FOLDER, with the flags that pkg-config gives.
set -eu

here=$(realpath "$(dirname "$0")")
mpicc=$1
mpifort=$(dirname "$mpicc")/mpifort
cd "$2"

# A wrapper may name a compiler that is not installed. pkg-config quotes its words for a shell.
export OMPI_CC=cc OMPI_FC=gfortran
eval "set -- $(pkg-config --cflags --libs weft-gslib)"
"$mpicc" -std=c99 -O1 -Wall -Wextra -Werror "$here/../../../bench/gsbench/gsbench.c" "$@" -lm \
  -o gsbench

rm -f fortran_test
if "$mpifort" --version >/dev/null 2>&1; then
  module=$(pkg-config --variable=fortran_module weft-gslib | sed 's/\\\(.\)/\1/g')
  "$mpifort" -std=f2018 -Wall -Werror -fopenmp -c "$module"
  "$mpifort" -fopenmp -fallow-argument-mismatch -w "$here/fortran_test.f90" weft_gs.o "$@" \
    -o fortran_test
fi
