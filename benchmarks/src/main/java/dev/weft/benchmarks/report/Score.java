package dev.weft.benchmarks.report;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;

/**
 * What one contender achieved in one row.
 *
 * @param error half the width of JMH's 99.9% confidence interval, or NaN
 * @param allocated bytes an operation
 */
record Score(
        String row,
        String contender,
        double value,
        double error,
        String unit,
        double allocated,
        @Nullable Goal goal,
        boolean isPeer) {
    static final String RETAINED = "retainedBytes";

    static Score of(RunResult run) {
        String name = run.getParams().getBenchmark();
        int dot = name.lastIndexOf('.');
        Method method = method(name.substring(0, dot), name.substring(dot + 1));
        Goal goal = method.getAnnotation(Goal.class);
        Result<?> retained = run.getSecondaryResults().get(RETAINED);
        Result<?> allocation = run.getSecondaryResults().get("gc.alloc.rate.norm");
        Result<?> time = run.getPrimaryResult();
        return new Score(
                method.getDeclaringClass().getSimpleName(),
                method.getName(),
                retained == null ? time.getScore() : retained.getStatistics().getMean(),
                retained == null ? time.getScoreError() : Double.NaN,
                retained == null ? "ns" : "B",
                allocation == null ? Double.NaN : allocation.getScore(),
                goal,
                goal == null && !method.isAnnotationPresent(Reference.class));
    }

    private static Method method(String className, String name) {
        try {
            return Arrays.stream(Class.forName(className).getMethods())
                    .filter(method -> method.getName().equals(name) && method.isAnnotationPresent(Benchmark.class))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
