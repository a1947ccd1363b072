# Sourced by the scripts beside it, in this folder. It builds the benchmarks, unless WEFT_NO_BUILD is set, and sets
# $java and $classpath. The build needs JDK 25, in JAVA_HOME or /usr/lib/jvm. That JDK is also the one measured, unless
# MEASURED_JAVA_HOME names another. A script whose benchmarks are in a module of their own names its folder in $module.

fail() {
  echo "$1" >&2
  exit 1
}

is_25() { grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])[."]' "$1/release"; }

for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
  if is_25 "$home"; then break; fi
done
is_25 "$home" || fail "The benchmarks need JDK 25: set JAVA_HOME."

if [ -z "${WEFT_NO_BUILD:-}" ]; then
  echo "Building the benchmarks..." >&2
  (cd .. && JAVA_HOME=$home mvn -B -q -pl "benchmarks${module:+/$module}" -am compile) >&2
fi
java=${MEASURED_JAVA_HOME:-$home}/bin/java
classpath=${module:-.}/target/classes:$(cat "${module:-.}/target/classpath")
