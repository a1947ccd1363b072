#!/usr/bin/env bash
# Drives three HTTP servers with wrk, on loopback, and prints the medians of their rounds, and of Weft's ratio in each.
#
#   benchmarks/http.sh
#   ROUNDS=9 SECONDS_EACH=10 CONNECTIONS=1000 JAVA_OPTS=-Dweft.net.transport=epoll benchmarks/http.sh
#
# The servers get one half of the cores and wrk the other. They take turns, so that a change in the machine's speed
# touches all three. It needs Linux and wrk. See prepare.sh for the choice of JDK.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

rounds=${ROUNDS:-15} seconds=${SECONDS_EACH:-1} warm_up=${WARM_UP:-11} connections=${CONNECTIONS:-256}
servers=(Weft Netty VirtualThread)

. ./prepare.sh
"$java" --version | head -1 | grep -qE ' (2[1-9]|[3-9][0-9])[. ]' || servers=(Weft Netty)
. ./wrk.sh

for server in "${servers[@]}"; do
  start "$server" "$our_cores" "dev.weft.benchmarks.http.${server}Server"
  drive "$server" "$warm_up" >/dev/null
done
compare
