# Sourced after prepare.sh by the scripts that compare HTTP servers. They set $servers, $connections, $rounds and $seconds.

command -v wrk >/dev/null || fail "wrk is needed: apt-get install wrk"
half=$(($(nproc) / 2))
[ "$half" -ge 1 ] || fail "At least two cores are needed."
our_cores=0-$((half - 1)) their_cores=$half-$((2 * half - 1))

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
  read -r _ requests micros p99 errors < <(taskset -c "$their_cores" \
    wrk -t "$half" -c "$connections" -d "$2s" --timeout 10s -s "$work/report.lua" "http://127.0.0.1:${port[$1]}/" | grep ^result)
  [ "$errors" = 0 ] || fail "$1: wrk counted $errors errors"
  awk "BEGIN { print $requests / $micros * 1e6, $p99 / 1e3, ($(cpu_ticks "$1") - $before) / $(getconf CLK_TCK) * 1e6 / $requests }"
}

# start NAME CORES CLASS ARGUMENT...: starts a server whose first line of output is its port.
start() {
  mkfifo "$work/$1.port"
  # shellcheck disable=SC2086 # JAVA_OPTS holds several options.
  taskset -c "$2" "$java" -Xms512m -Xmx512m --enable-native-access=ALL-UNNAMED ${JAVA_OPTS:-} \
    -cp "$classpath" "${@:3}" >"$work/$1.port" &
  pid[$1]=$!
  read -r "port[$1]" <"$work/$1.port"
}

sorted() { cut -d' ' -f"$2" "$work/$1" | sort -g; }
median() { sorted "$1" "$2" | sed -n "$(((rounds + 1) / 2))p"; }

# Drives the servers in turn, and prints a table. The ratios are the first one's.
compare() {
  for ((round = 0; round < rounds; round++)); do
    for server in "${servers[@]}"; do
      drive "$server" "$seconds" >>"$work/$server"
    done
  done

  echo "| Server | Requests a second | Lowest to highest | p99, ms | CPU for each, µs | ${servers[0]}'s ratio |"
  echo "|---|--:|--:|--:|--:|--:|"
  for server in "${servers[@]}"; do
    paste -d' ' "$work/${servers[0]}" "$work/$server" | awk '{ print $1 / $4 }' >"$work/$server.ratios"
    printf '| %s | %.0f | %.0f to %.0f | %.2f | %.2f | %.2f |\n' "$server" "$(median "$server" 1)" \
      "$(sorted "$server" 1 | head -1)" "$(sorted "$server" 1 | tail -1)" "$(median "$server" 2)" "$(median "$server" 3)" \
      "$(median "$server.ratios" 1)"
  done
}
