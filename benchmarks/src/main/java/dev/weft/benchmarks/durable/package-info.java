/** Measurements of the durable engine. They take seconds each and need a database, so {@code benchmarks/durable.sh} runs them, and not JMH. */
@NullMarked
package dev.weft.benchmarks.durable;

import org.jspecify.annotations.NullMarked;
