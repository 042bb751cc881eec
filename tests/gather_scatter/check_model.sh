#!/bin/sh
# Usage: check_model.sh holds|fails [-DOPTION...]
# Has spin search all the states of exchange.pml.
set -eu

model=$(realpath "$(dirname "$0")/exchange.pml")
verdict=$1
shift
command -v spin >/dev/null || { echo "spin is not installed." && exit 77; }

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
cp "$model" .
spin "$@" -a exchange.pml
cc -O1 -w -DSAFETY -DCOLLAPSE pan.c -o pan
./pan -n -w24 | tee report
if [ "$verdict" = holds ]; then
  grep -q 'errors: 0' report && ! grep -Eq 'not completed|too small' report
else
  grep -q 'assertion violated (landed' report
fi
