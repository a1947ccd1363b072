/** Three servers that give the same answer, for {@code benchmarks/http.sh}. Each prints its port, and serves until it is stopped. */
@NullMarked
package dev.weft.benchmarks.http;

import org.jspecify.annotations.NullMarked;
