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
command -v wrk >/dev/null || fail "wrk is needed: apt-get install wrk"
half=$(($(nproc) / 2))
[ "$half" -ge 1 ] || fail "At least two cores are needed."

work=$(mktemp -d)
declare -A pid port
trap 'kill "${pid[@]}" 2>/dev/null; rm -rf "$work"' EXIT
cat >"$work/report.lua" <<'LUA'
function done(run, latency)
  local e = run.errors
  print("result", run.requests, run.duration, latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout)
end
LUA

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/${pid[$1]}/stat"; }

# Prints requests a second, the 99th percentile in milliseconds, and the server's CPU microseconds for each request.
drive() {
  local before requests micros p99 errors
  before=$(cpu_ticks "$1")
  read -r _ requests micros p99 errors < <(taskset -c "$half-$((2 * half - 1))" \
    wrk -t "$half" -c "$connections" -d "$2s" --timeout 10s -s "$work/report.lua" "http://127.0.0.1:${port[$1]}/" | grep ^result)
  [ "$errors" = 0 ] || fail "$1: wrk counted $errors errors"
  awk "BEGIN { print $requests / $micros * 1e6, $p99 / 1e3, ($(cpu_ticks "$1") - $before) / $(getconf CLK_TCK) * 1e6 / $requests }"
}

for server in "${servers[@]}"; do
  mkfifo "$work/$server.port"
  # shellcheck disable=SC2086 # JAVA_OPTS holds several options.
  taskset -c "0-$((half - 1))" "$java" -Xms512m -Xmx512m --enable-native-access=ALL-UNNAMED ${JAVA_OPTS:-} \
    -cp "$classpath" "dev.weft.benchmarks.http.${server}Server" >"$work/$server.port" &
  pid[$server]=$!
  read -r "port[$server]" <"$work/$server.port"
  drive "$server" "$warm_up" >/dev/null
done
for ((round = 0; round < rounds; round++)); do
  for server in "${servers[@]}"; do
    drive "$server" "$seconds" >>"$work/$server"
  done
done

sorted() { cut -d' ' -f"$2" "$work/$1" | sort -g; }
median() { sorted "$1" "$2" | sed -n "$(((rounds + 1) / 2))p"; }

echo "| Server | Requests a second | Lowest to highest | p99, ms | CPU for each, µs | Weft's ratio |"
echo "|---|--:|--:|--:|--:|--:|"
for server in "${servers[@]}"; do
  paste -d' ' "$work/Weft" "$work/$server" | awk '{ print $1 / $4 }' >"$work/$server.ratios"
  printf '| %s | %.0f | %.0f to %.0f | %.2f | %.2f | %.2f |\n' "$server" "$(median "$server" 1)" \
    "$(sorted "$server" 1 | head -1)" "$(sorted "$server" 1 | tail -1)" "$(median "$server" 2)" "$(median "$server" 3)" \
    "$(median "$server.ratios" 1)"
done
