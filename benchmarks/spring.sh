#!/usr/bin/env bash
# Drives a Spring Boot handler that waits for three downstream calls, written in several ways, with wrk on loopback. It
# prints the medians of each one's rounds, and of the first one's ratio to it in each round.
#
#   benchmarks/spring.sh
#   SERVICES="Weft Reactor" ROUNDS=9 SECONDS_EACH=5 CONNECTIONS=1000 DELAY_MS=50 benchmarks/spring.sh
#
# A service gets one half of the cores, and wrk and the downstream server share the other. The services take turns, so
# that a change in the machine's speed touches all. Before that, each is driven until its JIT has run out of work, which
# takes about 15 s of compiling. It needs Linux and wrk. See prepare.sh for the choice of JDK.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

rounds=${ROUNDS:-7} seconds=${SECONDS_EACH:-3} warm_up=${MAX_WARM_UP:-180} connections=${CONNECTIONS:-128} delay=${DELAY_MS:-5}
read -ra servers <<<"${SERVICES:-Weft Reactor Kotlin VirtualThreads WeftUnderProxy WeftOnMvc}"

module=spring
. ./prepare.sh
. ./wrk.sh

# The folders in /proc of a service's JIT threads.
compilers() { grep -ls '^C[12] Compiler' "/proc/${pid[$1]}"/task/*/comm | xargs dirname; }

compiling_millis() { compilers "$1" | sed 's|$|/schedstat|' | xargs awk '{ ns += $1 } END { printf "%d", ns / 1e6 }'; }

# Drives each service in turn, until a turn takes it under 60 ms of compiling.
warm_up() {
  local cold=("${servers[@]}") left before deadline=$((SECONDS + warm_up))
  while ((${#cold[@]} > 0 && SECONDS < deadline)); do
    left=()
    for server in "${cold[@]}"; do
      before=$(compiling_millis "$server")
      drive "$server" 2 >/dev/null
      (($(compiling_millis "$server") - before < 60)) || left+=("$server")
    done
    cold=("${left[@]}")
  done
  ((${#cold[@]} == 0)) || echo "Still compiling after $warm_up s, so raise MAX_WARM_UP: ${cold[*]}" >&2
}

JAVA_OPTS="-XX:-UseDynamicNumberOfCompilerThreads ${JAVA_OPTS:-}"
start Downstream "$their_cores" dev.weft.benchmarks.spring.Downstream "$delay"
for server in "${servers[@]}"; do
  start "$server" "$our_cores" dev.weft.benchmarks.spring.Services "$server" "${port[Downstream]}"
  # Among the service's own busy threads, the JIT would get a small share of a core, and need minutes.
  for thread in $(compilers "$server"); do
    taskset -pc "$their_cores" "${thread##*/}" >/dev/null
  done
done

warm_up
compare
