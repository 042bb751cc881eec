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

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Some packages are missing. Run this as root, then try again:" >&2
    echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi

echo "Installing the missing Debian packages: ${missing[*]}"
# An unrelated source that cannot be reached should not stop the installation.
"${apt[@]}" update || echo "Carrying on with the package lists at hand."
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
