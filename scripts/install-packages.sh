#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs what is missing of those groups in packages.txt, and does nothing if nothing is.
set -euo pipefail

wanted=()
while read -r group line; do
  if [[ -n $group && " $* " == *" $group "* ]]; then
    read -ra packages <<<"$line"
    wanted+=("${packages[@]}")
  fi
done <"$(dirname "$0")/packages.txt"

if ((${#wanted[@]} == 0)); then
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "This system has no apt. Weft needs its equivalents of Debian's ${wanted[*]}"
  exit 0
fi

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
missing=()
for package in "${wanted[@]}"; do
  if [[ $'\n'$installed$'\n' != *$'\n'"installed $package"$'\n'* ]]; then
    missing+=("$package")
  fi
done
if ((${#missing[@]} == 0)); then
  exit 0
fi

# Debian 12 has LLVM 22 only among its security updates, which debootstrap does not list.
security="deb http://deb.debian.org/debian-security bookworm-security main"
security_list=/etc/apt/sources.list.d/bookworm-security.list
lacks_security() {
  [[ " ${missing[*]} " == *-22[\ -]* ]] && grep -qsx VERSION_CODENAME=bookworm /etc/os-release &&
    [[ $(apt-get indextargets --no-release-info) != *bookworm-security* ]] &&
    [[ -z $(apt-cache madison clang-22) ]]
}

as_root=()
apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Some packages are missing. Run this as root, then try again:" >&2
    if lacks_security; then
      echo "  echo '$security' >$security_list" >&2
    fi
    echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi

if lacks_security; then
  echo "Adding Debian's security updates, which have LLVM 22, in $security_list"
  "${as_root[@]}" tee "$security_list" <<<"$security" >/dev/null
fi

echo "Installing the missing Debian packages: ${missing[*]}"
# An unrelated source that cannot be reached should not stop the installation.
"${as_root[@]}" "${apt[@]}" update || echo "Carrying on with the package lists at hand."
"${as_root[@]}" "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
