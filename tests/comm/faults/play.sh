#!/bin/sh
# Plays one scene of the fault tests, and checks how it ended for each rank, which the launcher's own
# status does not tell once it has been asked to keep survivors alive.
#
#   play.sh LAUNCH RANKS SETUP PROGRAM TEST
#
# LAUNCH is launch.sh or namespaces.sh.
set -eu

# Rank 1 is the victim, and the launcher must see its death for itself.
if [ "$1" = --rank ]; then
  shift
  [ "$OMPI_COMM_WORLD_RANK" != 1 ] || exec "$@"
  "$@"
  echo "A survivor has left cleanly."
  exit
fi

launch=$1 ranks=$2 setup=$3 program=$4 test=$5
fail() { printf '%s\nFAILED: %s\n' "$output" "$1" && exit 1; }
status=0

case $setup in
  *mpi | *plain)
    output=$("$launch" "$ranks" "$setup" "$program" --gtest_filter="$test" 2>&1) || status=$?
    [ $status = 137 ] || fail "the job ended with status $status, and not by its killed rank"
    exit
    ;;
esac

# With a /dev/shm and System V ids of its own, all that is left there is this job's. MPI's own files
# go elsewhere.
if [ -z "${COMM_TEST_IS_APART:-}" ] && unshare --mount --ipc mount -t tmpfs none /dev/shm 2>/dev/null; then
  COMM_TEST_IS_APART=1 exec unshare --mount --ipc \
    sh -c 'mount -t tmpfs none /dev/shm && exec "$@"' - "$0" "$@"
fi

output=$(OMPI_MCA_btl=self,tcp "$launch" "$ranks" "$setup" --enable-recovery \
  "$0" --rank "$program" --gtest_brief=1 --gtest_filter="$test" 2>&1) || status=$?
[ $status != 77 ] || { echo "$output" && exit 77; }
# One kill in some hundreds lands inside a message, and spares no survivor. That has its own scene.
if [ -z "${COMM_TEST_IS_REPLAY:-}" ] && echo "$output" | grep -q "has jammed UCX's queue"; then
  COMM_TEST_IS_REPLAY=1 exec "$0" "$@"
fi
[ "$(echo "$output" | grep -c 'A survivor has left cleanly')" = $((ranks - 1)) ] ||
  fail "not every survivor left cleanly"
! echo "$output" | grep -q FAILED || fail "a rank failed"
! echo "$output" | grep -Eq 'UCX +(ERROR|WARN)' || fail "UCX complained"

if [ -n "${COMM_TEST_IS_APART:-}" ]; then
  left=$(ls -A /dev/shm && tail -n +2 /proc/sysvipc/shm)
  [ -z "$left" ] || fail "shared memory was left behind: $left"
else
  echo "Leftovers in shared memory were not looked for, as a mount namespace cannot be made."
fi
