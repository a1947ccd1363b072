#!/usr/bin/env bash
# Measures the durable engine, on databases in a temporary folder.
#
#   benchmarks/durable.sh [steps] [children] [states] [lists] [resume] [sleepers]      by default, all
#
# The first four need a PostgreSQL installation. See prepare.sh for the choice of JDK.
set -euo pipefail
cd "$(dirname "$0")"
. ./prepare.sh
[ $# -gt 0 ] || set -- steps children states lists resume sleepers

folder=$(mktemp -d)
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap '[ ! -e "$folder/data/postmaster.pid" ] || ../.ci/postgres stop "$folder"; rm -rf "$folder" "$scratch"' EXIT

measure() {
  "$java" -Xmx"$1" --enable-native-access=ALL-UNNAMED -Dslf4j.internal.verbosity=ERROR \
    -cp "$classpath" "dev.weft.benchmarks.durable.$2" "${@:3}"
}

if [[ "$*" =~ steps|children|states|lists ]]; then url=$(../.ci/postgres start "$folder"); fi
for name in "$@"; do
  case $name in
    steps) measure 1g Steps "$url" ;;
    children) measure 1g Children "$folder" "$url" ;;
    states) measure 1g LargeStates "$folder" "$url" ;;
    lists) measure 1g Lists "$folder" "$url" ;;
    resume) measure 256m Resume "$folder" "$scratch" ;;
    sleepers) measure 256m Sleepers "$folder" ;;
    *) echo "usage: $0 [steps] [children] [states] [lists] [resume] [sleepers]" >&2; exit 2 ;;
  esac
done
