#!/usr/bin/env bash
# Drives a Spring Boot handler that waits for three downstream calls, written in several ways, with wrk on loopback. It
# prints the medians of each one's rounds, and of the first one's ratio to it in each round.
#
#   benchmarks/spring.sh
#   SERVICES="Weft Reactor" ROUNDS=9 SECONDS_EACH=5 CONNECTIONS=1000 DELAY_MS=50 benchmarks/spring.sh
#
# A service gets one half of the cores, and wrk and the downstream server share the other. The services take turns, so
# that a change in the machine's speed touches all. It needs Linux and wrk. See prepare.sh for the choice of JDK.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

rounds=${ROUNDS:-7} seconds=${SECONDS_EACH:-2} warm_up=${WARM_UP:-45} connections=${CONNECTIONS:-128} delay=${DELAY_MS:-5}
read -ra servers <<<"${SERVICES:-Weft Reactor Kotlin VirtualThreads WeftUnderProxy WeftOnMvc}"

module=spring
. ./prepare.sh
. ./wrk.sh

start Downstream "$their_cores" dev.weft.benchmarks.spring.Downstream "$delay"
for server in "${servers[@]}"; do
  start "$server" "$our_cores" dev.weft.benchmarks.spring.Services "$server" "${port[Downstream]}"
  drive "$server" "$warm_up" >/dev/null
done
compare
