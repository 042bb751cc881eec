#!/usr/bin/env bash
# Usage: run.sh HOST_BUILD CROSS_BUILD
# Builds the runtime for AArch64, and runs it under qemu-user with each length of vector.
set -euo pipefail

here=$(dirname "$0")
host=$1
cross=$2
compiler=$cross/weft/libexec/weft/weft-compiler

cmake -S "$here/cross" -B "$cross" -G Ninja --log-level=WARNING \
  -DWEFT_PREBUILT_COMPILER="$host/libexec/weft/weft-compiler"
cmake --build "$cross"

for pair in neon:sve=off sve256:sve-default-vector-length=32 sve512:sve-default-vector-length=64; do
  target=${pair%%:*}
  emulate=(qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu "max,${pair#*:}")
  "$host/bin/weft" build "$here/kernels.cl" --target "$target" -o "$cross/$target.image"

  # With no compiler and no cache, only the image's own code can run.
  rm "$compiler"
  WEFT_CACHE_SIZE=0 "${emulate[@]}" "$cross/ahead_of_time" "$cross/$target.image"

  # The emulator starts the host's compiler as it is.
  ln -s "$host/libexec/weft/weft-compiler" "$compiler"
  "${emulate[@]}" "$cross/kernel_tests" --gtest_brief=1 --gtest_shuffle --gtest_random_seed=1
done
