#!/usr/bin/env bash
# Measures what the plug-in costs a project in which nothing suspends: javac, in a new JVM each time, on the sources of
# Commons Lang. The variants take turns, and each is compared with the plain run of its own round. It also checks that
# every variant writes the same class files.
#
# Usage: mvn -DskipTests package && benchmarks/compile-time.sh [ROUNDS]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${1:-10}
[ "$rounds" -ge 1 ] || { echo "ROUNDS must be 1 or more" >&2 && exit 2; }
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
compiler=$(echo "$PWD"/weft-compiler/target/weft-compiler-*[0-9].jar)
core=$(echo "$PWD"/weft-core/target/weft-core-*[0-9].jar)
work=$PWD/target/compile-time

if [ ! -f "$work/sources.txt" ]; then
  mvn -B -q -N dependency:unpack -Dartifact=org.apache.commons:commons-lang3:3.17.0:jar:sources \
    "-DoutputDirectory=$work/src" -Dmdep.overWriteReleases
  mkdir -p "$work/idle/META-INF/services"
  echo Idle >"$work/idle/META-INF/services/javax.annotation.processing.Processor"
  cat >"$work/Idle.java" <<'JAVA'
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("*")
public class Idle extends AbstractProcessor {
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) { return false; }
}
JAVA
  "${bin}javac" --release 17 -d "$work/idle" "$work/Idle.java"
  (cd "$work" && find src -name '*.java' | sort >sources.txt)
fi
cd "$work"

# Appends the variant's name and its time in seconds to times.txt.
compile() {
  local name=$1 TIMEFORMAT="$1 %R"
  shift
  rm -rf "classes-$name"
  mkdir "classes-$name"
  { time "${bin}javac" -nowarn -encoding UTF-8 -cp "$core" -d "classes-$name" "$@" @sources.txt >log.txt 2>&1; } 2>>times.txt ||
    { cat log.txt >&2 && exit 1; }
  diff -rq classes-plain "classes-$name"
}

: >times.txt
for _ in $(seq "$rounds"); do
  compile plain
  compile weft -processorpath "$compiler"
  compile idle-processor -processorpath idle
  compile weft-without-processor -processorpath "$compiler" -proc:none '-Xplugin:Weft output=classes-weft-without-processor'
done

echo "The class files are identical. Time against plain javac over $rounds rounds, median (least to most):"
for name in weft idle-processor weft-without-processor; do
  awk -v name="$name" '$1 == "plain" { plain = $2 } $1 == name { print $2 / plain }' times.txt | sort -n |
    awk -v name="$name" '{ ratio[NR] = $1 } END {
      printf "%-24s %.3f (%.3f to %.3f)\n", name, (ratio[int((NR + 1) / 2)] + ratio[int(NR / 2) + 1]) / 2, ratio[1], ratio[NR] }'
done
