package dev.weft.benchmarks.report;

import org.openjdk.jmh.annotations.State;

/**
 * One piece of work, done by each contender in a {@code @Benchmark} method of its own. To add a row, extend this
 * class and mark Weft's method with a {@link Goal}; every method without a mark is a peer. So is a function named
 * {@code Benchmark<ClassName>} in {@code benchmarks/go}. A JMH parameter named {@code size} makes a row of each of its
 * values.
 *
 * <p>The score is nanoseconds an operation, unless the method sets a JMH counter named {@code retainedBytes} or
 * {@code p99Nanos}.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public abstract class Row {
    /** Fails a benchmark whose contender did not do the work. */
    protected static long expect(long expected, long actual) {
        if (actual != expected) {
            throw new AssertionError("Expected " + expected + " but got " + actual);
        }
        return actual;
    }
}
