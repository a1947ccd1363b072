#!/usr/bin/env bash
# Measures whole runs of two programs, each in a new JVM, against the same in Kotlin. Hello starts one coroutine, which
# suspends once. Many also makes the first call of each of 500 methods in 25 classes, each of which suspends once.
#
# Usage: benchmarks/start-up.sh [ROUNDS]      With WEFT_NO_BUILD set, it runs what it built last.
set -euo pipefail
cd "$(dirname "$0")"
rounds=${1:-10}
[ "$rounds" -ge 1 ] || { echo "ROUNDS must be 1 or more" >&2 && exit 2; }
. ./prepare.sh
work=$PWD/target/start-up
kotlin=$(tr : '\n' <target/classpath | grep -E '/(kotlin-stdlib|kotlinx-coroutines-core-jvm)-[0-9]' | paste -sd:)
version() { sed -n "s|.*<$1.version>\(.*\)</$1.version>.*|\1|p" "$2"; }

generate() {
  local class
  for class in $(seq 25); do
    {
      echo "class Part$class { @dev.weft.Suspends static int all(int n) {"
      printf 'n = m%d(n);\n' $(seq 20)
      echo 'return n; }'
      printf '@dev.weft.Suspends static int m%d(int n) { dev.weft.Weft.yieldNow(); return n + 1; }\n' $(seq 20)
      echo '}'
    } >"java/Part$class.java"
    {
      echo "object Part$class { suspend fun all(start: Int): Int { var n = start"
      printf 'n = m%d(n)\n' $(seq 20)
      echo 'return n }'
      printf 'suspend fun m%d(n: Int): Int { kotlinx.coroutines.yield(); return n + 1 }\n' $(seq 20)
      echo '}'
    } >"kotlin/Part$class.kt"
  done
  program Hello ''
  program Many "$(printf 'n = Part%d.all(n); ' $(seq 25))"
}

program() {
  echo "class $1 { public static void main(String[] args) { System.out.println(dev.weft.Weft.call(() -> {
    int n = 0; dev.weft.Weft.yieldNow(); $2 return n; })); } }" >"java/$1.java"
  echo "object $1 { @JvmStatic fun main(args: Array<String>) = println(kotlinx.coroutines.runBlocking {
    var n = 0; kotlinx.coroutines.yield(); $2 n }) }" >"kotlin/$1.kt"
}

# Everything is put in jars, as it would be deployed.
if [ -z "${WEFT_NO_BUILD:-}" ]; then
  (cd .. && JAVA_HOME=$home mvn -B -q -pl weft-core -am -Dmaven.test.skip package) >&2
  rm -rf "$work" && mkdir -p "$work"/{java,kotlin}
  cp ../weft-core/target/weft-core-*[0-9].jar "$work/core.jar"
  (cd "$work" && generate)
  "$home/bin/javac" --release 17 -cp "$work/core.jar" -processorpath ../weft-compiler/target/weft-compiler-*[0-9].jar \
    -d "$work/weft-classes" "$work"/java/*.java
  cat >"$work/pom.xml" <<XML
<project><modelVersion>4.0.0</modelVersion><groupId>peer</groupId><artifactId>peer</artifactId><version>1</version>
<build><sourceDirectory>kotlin</sourceDirectory></build>
<dependencies><dependency><groupId>org.jetbrains.kotlinx</groupId><artifactId>kotlinx-coroutines-core-jvm</artifactId>
<version>$(sed -n 's|.*/kotlinx-coroutines-core-jvm-\([^:]*\)\.jar.*|\1|p' <<<"$kotlin")</version></dependency></dependencies></project>
XML
  JAVA_HOME=$home mvn -B -q -f "$work/pom.xml" -Dkotlin.compiler.jvmTarget=17 -Dkotlin.compiler.daemon=false \
    "org.jetbrains.kotlin:kotlin-maven-plugin:$(version kotlin pom.xml):compile" >&2
  "$home/bin/jar" cf "$work/weft.jar" -C "$work/weft-classes" .
  "$home/bin/jar" cf "$work/kotlin.jar" -C "$work/target/classes" .
fi
cd "$work"

# Appends the program, the contender and the time in seconds to times.txt.
measure() {
  local TIMEFORMAT="$1 $3 %R"
  { time "$java" -cp "$4" "$1" >out.txt 2>&1; } 2>>times.txt && [ "$(cat out.txt)" = "$2" ] || { cat out.txt >&2 && exit 1; }
}

median() { awk -v key="$1 $2" '$1 " " $2 == key { print 1000 * $3 }' times.txt | sort -n | sed -n "$(((rounds + 1) / 2))p"; }

: >times.txt
for _ in $(seq "$rounds"); do
  for run in 'Hello 0' 'Many 500'; do
    measure $run weft weft.jar:core.jar
    measure $run kotlin "kotlin.jar:$kotlin"
  done
done
for name in Hello Many; do
  awk -v name="$name" -v weft="$(median "$name" weft)" -v kotlin="$(median "$name" kotlin)" \
    'BEGIN { printf "%-6s Weft %d ms, Kotlin %d ms: %.2fx\n", name, weft, kotlin, kotlin / weft }'
done
