#!/usr/bin/env bash
# Usage: try-as-newcomer.sh FOLDER [STEP...]
# Follows the manual on the committed main, in a bare Debian 12 that it makes in FOLDER, and times each
# step. It needs root, debootstrap and a mirror. With no step named, it takes them all, in this order.
set -euo pipefail

all_steps=(demo test package deb tarball fetch user)
root=$(realpath "$1")
steps=("${@:2}")
((${#steps[@]})) || steps=("${all_steps[@]}")
checkout=$(realpath "$(dirname "$0")/..")

# inside TREE USER SCRIPT. The mounts end with the namespace.
inside() {
  local tree=$root/$1 home=/home/$2
  [[ $2 == root ]] && home=/root
  # shellcheck disable=SC2016
  unshare --mount --propagation private sh -ec '
    mount --bind "$0" "$0"
    for each in proc sys dev; do mount --rbind /$each "$0/$each"; done
    exec chroot "$0" "$@"' "$tree" setpriv --reuid "$2" --regid "$2" --clear-groups \
    env -i HOME="$home" PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive bash -euxc "cd; $3"
}

# Each tree starts with only git and make, and a repository to clone.
make_tree() {
  if [[ ! -d $root/bare ]]; then
    debootstrap --variant=minbase --include=git,make,ca-certificates bookworm "$root/bare" >/dev/null
    cp /etc/hosts "$root/bare/etc"
    cp /etc/ssl/certs/ca-certificates.crt "$root/bare/usr/local/share/ca-certificates/host.crt"
    inside bare root "update-ca-certificates; useradd --create-home guest; apt-get -qq update
      git config --system --add safe.directory /srv/weft.git"
  fi
  [[ -d $root/$1 ]] || cp --archive "$root/bare" "$root/$1"
  rm -rf "$root/$1/srv/weft.git"
  git clone --quiet --bare --no-hardlinks --branch main "$checkout" "$root/$1/srv/weft.git"
}

# A tree with the .deb, the tarball, and the files that the manual's examples name.
make_user_tree() {
  make_tree "$1"
  cp "$root"/builder/root/weft/build/packages/weft*.{deb,tar.gz} "$checkout"/tests/manual/files/*.* \
    "$root/$1/root"
}

block_of() { awk -v start="$2" '/^```/ { on = 0 } index($0, start) == 1 { on = 1 } on' "$checkout/$1"; }

step_demo() {
  make_tree builder
  inside builder root "git clone /srv/weft.git; cd weft; time make demo"
}

step_test() { inside builder root "cd weft; make test"; }

step_package() { inside builder root "cd weft; make package; make install PREFIX=~/installed"; }

step_deb() {
  make_user_tree deb
  printf '%s\n' "cmake_minimum_required(VERSION 3.25)" "project(App CUDA)" "enable_testing()" \
    "add_executable(app app.cu)" "add_test(NAME app COMMAND app)" >"$root/deb/root/CMakeLists.txt"
  inside deb root "apt-get install -y --no-install-recommends cmake clinfo
    $(block_of docs/installing.md "echo 'deb")
    $(block_of docs/weftcc.md apt-get)
    clinfo --list | grep Weft
    weftcc -fsycl app.cpp -o app; weft check ./app"
}

step_tarball() {
  make_user_tree tarball
  inside tarball root "apt-get install -y --no-install-recommends \
      libsleef3 libfmt9 ocl-icd-libopencl1 clinfo
    tar xf weft-*.tar.gz; mv weft-*/ 'my wéft'; PATH=~/'my wéft'/bin:\$PATH
    weft run clinfo --list | grep Weft; weft build kernel.cl --report; weft info
    $(block_of docs/installing.md "echo 'deb")
    apt-get install -y --no-install-recommends clang-22 g++
    weftcc app.cu -o app; ./app; weftcc -fsycl app.cpp -o app; ./app"
}

step_fetch() {
  make_user_tree fetch
  {
    printf '%s\n' "cmake_minimum_required(VERSION 3.25)" "project(App C CXX)" "enable_testing()"
    block_of docs/installing.md "include(FetchContent)"
    block_of docs/installing.md "find_package(OpenCL"
  } >"$root/fetch/root/CMakeLists.txt"
  inside fetch root "rm -rf weft; git clone /srv/weft.git; weft/scripts/install-packages.sh build
    apt-get install -y ocl-icd-opencl-dev
    cmake -B build -DWEFT_URL=file:///srv/weft.git; cmake --build build --parallel \$(nproc)
    ctest --test-dir build --output-on-failure --no-tests=error"
}

step_user() {
  make_tree user
  inside user guest "git clone /srv/weft.git; cd weft
    make demo 2>said && exit 1; grep 'apt-get install' said"
  install --mode=644 "$checkout"/tests/manual/files/*.* "$root/deb/home/guest"
  inside deb guest "clinfo --list | grep Weft; weft run clinfo --list; weft info; weft bench comm --sizes 8
    weftcc app.cu -o app; weft check ./app; weft trace ./app; weft cache"
}

mkdir -p "$root"
exec 3>&2
trap '(($? == 0)) || echo "$step: failed" >&3' EXIT
for step in "${steps[@]}"; do
  echo "$step: see $root/$step.log"
  SECONDS=0
  "step_$step" >"$root/$step.log" 2>&1
  echo "$step: passed in $SECONDS s"
done
