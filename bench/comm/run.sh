#!/usr/bin/env bash
# Usage: run.sh WEFT_PREFIX [NAME=VENDORS_DIR...]
# Gives all the ratios of communication: to MPI, to ucx_perftest, and of a whole step to those peers'.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
weft=$(realpath "$1")
step=$(realpath --canonicalize-missing "$here/../../build/step-bench")

status=0
"$here/ratios.py" "$weft" || status=$?
if [[ -e $weft/include/weft ]]; then
  echo
  make --no-print-directory --silent -C "$here/step" WEFT="$weft" OUT="$step"
  "$here/step/run.sh" "$step" "${@:2}"
fi
exit "$status"
