/** Pipelines of {@code Source}, beside Kotlin's Flow and Reactor. The score is the time for each element of the input. */
@NullMarked
package dev.weft.benchmarks.streams;

import org.jspecify.annotations.NullMarked;
