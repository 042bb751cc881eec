#!/bin/sh
# As launch.sh, but on two hosts that are network namespaces: rank 1 is alone on the second, or the
# upper half of the ranks with COMM_TEST_SPLIT=halves. Weft has the link called `data`, and the
# launcher and MPI have another, so that they outlive a cut. Nothing is left when it ends.
set -eu

self=$(realpath "$0")

# Open MPI calls this in place of ssh.
if [ "$1" = --agent ]; then
  shift 2
  # Without --root, entering the mounts would leave a chroot.
  exec nsenter --target "$COMM_TEST_FAR_HOST" --net --uts --ipc --mount --root --wd sh -c "$*"
fi

if [ -z "${COMM_TEST_NEAR_HOST:-}" ]; then
  as_root=
  [ "$(id -u)" = 0 ] || as_root=--map-root-user
  trial='mount -t sysfs none /sys && ip link add type veth'
  if ! reason=$(unshare $as_root --net --uts --ipc --mount sh -c "$trial" 2>&1); then
    echo "Skipped, as linked network namespaces cannot be made here: $reason"
    exit 77
  fi
  COMM_TEST_NEAR_HOST=1 exec unshare $as_root --net --uts --mount "$self" "$@"
fi

ranks=$1 setup=$2
shift 2
scratch=$(mktemp -d)
mkfifo "$scratch/ready"
mount -t sysfs none /sys # Where UCX looks for cards.
# shellcheck disable=SC2016  # The inner shell expands it.
unshare --net --uts --ipc --mount setpriv --pdeathsig KILL \
  sh -c 'mount -t sysfs none /sys && hostname far && echo >"$1" && exec sleep infinity' - "$scratch/ready" &
export COMM_TEST_FAR_HOST=$!
trap 'kill $COMM_TEST_FAR_HOST; rm -r "$scratch"' EXIT
read -r _ <"$scratch/ready"
far() { nsenter --target "$COMM_TEST_FAR_HOST" --net "$@"; }

join() {
  ip link add "$1" type veth peer name "$1" netns "$COMM_TEST_FAR_HOST"
  ip address add "$2.1/24" dev "$1"
  ip link set "$1" up
  far ip address add "$2.2/24" dev "$1"
  far ip link set "$1" up
}
hostname near
ip link set lo up
far ip link set lo up
join control 10.77.0
join data 10.77.1
# UCX passes over a link that the kernel has not yet marked as running.
until [ "$({ ip link && far ip link; } | grep -c 'state UP')" = 4 ]; do sleep 0.05; done

rank=0
while [ $rank -lt "$ranks" ]; do
  case ${COMM_TEST_SPLIT:-} in
    halves) is_far=$((2 * rank >= ranks)) ;;
    *) is_far=$((rank == 1)) ;;
  esac
  if [ $is_far = 1 ]; then echo 10.77.0.2; else echo near; fi
  rank=$((rank + 1))
done >"$scratch/hosts"

# Open MPI splits the agent's command at spaces, which the path of this file may have.
ln -s "$self" "$scratch/agent"
export OMPI_MCA_plm_rsh_agent="$scratch/agent --agent" PRTE_MCA_plm_ssh_agent="$scratch/agent --agent"
export OMPI_MCA_btl=self,tcp
"$(dirname "$self")/../harness/launch.sh" "$ranks" "$setup" \
  --hostfile "$scratch/hosts" --map-by seq -x UCX_NET_DEVICES=data \
  --mca btl_tcp_if_include control --mca oob_tcp_if_include control "$@"
