#!/bin/sh
# Starts the ranks of a test on this machine, with no traffic beyond loopback.
#
#   [MPIEXEC=mpirun] launch.sh RANKS SETUP [LAUNCHER FLAG...] PROGRAM [ARGUMENT...]
#
# SETUP is ucx, tcp (UCX with nothing but TCP), mpi, or plain (MPI after a plain MPI_Init), each
# with or without "shm+" in front. RANKS may be `alone`, for a process that no launcher started.
set -eu

ranks=$1 setup=$2
shift 2

case ${setup#shm+} in
  ucx) network=ucx ;;
  tcp) network=ucx && export UCX_TLS=tcp ;;
  mpi | plain) network=mpi ;;
  *) echo "launch.sh: '$setup' is not a setup" >&2 && exit 2 ;;
esac
case $setup in
  shm+*) export WEFT_COMM_TRANSPORTS="shm,$network" ;;
  *) export WEFT_COMM_TRANSPORTS="$network" ;;
esac
export COMM_TEST_SETUP="$setup" UCX_NET_DEVICES=lo

# As variables, these suit Open MPI 4 and 5 alike, and a process that starts MPI by itself.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl="${OMPI_MCA_btl:-self,vader}" OMPI_MCA_osc=sm
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1

here=$(dirname "$(realpath "$0")")
export LSAN_OPTIONS="suppressions='$here/leaks.supp':print_suppressions=0:${LSAN_OPTIONS:-}"
# MPI and UCX are not built with TSan, which sees their calls to libc but not their atomics.
export TSAN_OPTIONS="ignore_noninstrumented_modules=1:report_mutex_bugs=0:${TSAN_OPTIONS:-}"

if [ "$ranks" = alone ]; then
  exec "$@"
fi
exec "${MPIEXEC:-mpirun}" --oversubscribe --bind-to none -n "$ranks" "$@"
