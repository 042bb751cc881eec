#!/bin/sh
# Runs a command in a network namespace of its own, with the address in COMM_TEST_IPV6_ADDRESS.
set -eu

prepare='ip link set lo up && ip address add fd00::1/64 dev lo nodad'
if ! reason=$(unshare --map-root-user --net sh -c "$prepare" 2>&1); then
  echo "Skipped, as a network namespace with IPv6 cannot be made here: $reason"
  exit 77
fi
export COMM_TEST_IPV6_ADDRESS='[fd00::1]:0'
exec unshare --map-root-user --net sh -c "$prepare"' && exec "$@"' - "$@"
