#!/usr/bin/env bash
# Usage: [GSLIB=PREFIX] compare-with-peers.sh WEFT_PREFIX CLBENCH CUDA_BENCHMARKS [NAME=VENDORS_DIR...]
# Runs the benchmarks on Weft and its peers. Unless named, those come from conda-forge into build/peers.
set -euo pipefail

root=$(dirname "$0")/..
weft=$1
clbench=$2
cuda_benchmarks=$3
peers=("${@:4}")
export WEFT_DEVICE=${WEFT_DEVICE:-cpu} # The peers run there too.

add_peer() {
  local name=$1 package=$2 folder
  folder=$(realpath --canonicalize-missing "$root/build/peers/$name")
  if [[ ! -d $folder/etc/OpenCL/vendors ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "There is no micromamba to install the peers with. Install it, or name your own:" >&2
      echo "  make bench PEERS=\"pocl=DIR intel=DIR\"" >&2
      echo "Each DIR holds that platform's .icd file and no other." >&2
      exit 1
    fi
    echo "Installing $package from conda-forge into $folder"
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$package"
  fi
  peers+=("$name=$folder/etc/OpenCL/vendors")
}

if ((${#peers[@]} == 0)); then
  add_peer pocl pocl=7.1
  if [[ $(uname -m) == x86_64 ]]; then
    add_peer intel intel-opencl-rt
  fi
fi

"$root/bench/cuda/run.sh" "$weft" "$cuda_benchmarks" "${peers[@]}"
echo
status=0
"$root/bench/comm/run.sh" "$weft" "${peers[@]}" || status=$?
echo
"$root/bench/gsbench/compare.py" "$weft" ${GSLIB:+--gslib "$GSLIB"} || status=$?
echo
"$root/bench/check/compare.py" "$weft" "$clbench" || status=$?
echo
"$root/bench/clbench/compare" --bench "$clbench" --rounds 3 --group kernel \
  "direct=$weft/etc/OpenCL/vendors" --driver "$weft/lib/weft/driver" || status=$?
echo
"$root/bench/clbench/compare" --bench "$clbench" --rounds 3 --save "${clbench%/*}/times.json" \
  "weft=$weft/etc/OpenCL/vendors" "${peers[@]}"
exit "$status"
