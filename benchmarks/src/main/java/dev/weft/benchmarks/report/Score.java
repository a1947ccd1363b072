package dev.weft.benchmarks.report;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;

/**
 * What one contender achieved in one row.
 *
 * @param size the value of the row's JMH parameter {@code size}, or null if it has none
 * @param value the median of the rounds, which lie between {@code least} and {@code most}
 * @param allocated bytes an operation, or NaN
 */
record Score(
        String row,
        @Nullable String size,
        String contender,
        double value,
        double least,
        double most,
        String unit,
        double allocated,
        @Nullable Goal goal,
        boolean isPeer) {
    static final String RETAINED = "retainedBytes";

    /** The score of one round. */
    static Score of(RunResult run) {
        Method method = method(run.getParams().getBenchmark());
        Goal goal = method.getAnnotation(Goal.class);
        Result<?> retained = run.getSecondaryResults().get(RETAINED);
        Result<?> allocation = run.getSecondaryResults().get("gc.alloc.rate.norm");
        Result<?> counter =
                retained != null ? retained : run.getSecondaryResults().get("p99Nanos");
        double value = (counter == null ? run.getPrimaryResult() : counter)
                .getStatistics()
                .getMean();
        String size = run.getParams().getParam("size");
        return new Score(
                method.getDeclaringClass().getSimpleName() + (size == null ? "" : " of " + size),
                size,
                method.getName(),
                value,
                value,
                value,
                retained == null ? "ns" : "B",
                allocation == null ? Double.NaN : allocation.getScore(),
                goal,
                goal == null && !method.isAnnotationPresent(Reference.class));
    }

    /** One score for each contender in each row, the best of a row first. */
    static List<Score> medians(List<Score> rounds) {
        return rounds.stream()
                .sorted(Comparator.comparingDouble(Score::value))
                .collect(Collectors.groupingBy(score -> List.of(score.row, score.contender)))
                .values()
                .stream()
                .map(Score::median)
                .sorted(Comparator.comparing(Score::row).thenComparingDouble(Score::value))
                .toList();
    }

    private static Score median(List<Score> sorted) {
        int count = sorted.size();
        Score middle = sorted.get(count / 2);
        return new Score(
                middle.row,
                middle.size,
                middle.contender,
                (middle.value + sorted.get((count - 1) / 2).value) / 2,
                sorted.get(0).value,
                sorted.get(count - 1).value,
                middle.unit,
                middle.allocated,
                middle.goal,
                middle.isPeer);
    }

    /** The method that JMH knows by this name. */
    static Method method(String benchmark) {
        int dot = benchmark.lastIndexOf('.');
        try {
            return Arrays.stream(Class.forName(benchmark.substring(0, dot)).getMethods())
                    .filter(method -> method.getName().equals(benchmark.substring(dot + 1)))
                    .filter(method -> method.isAnnotationPresent(Benchmark.class))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
