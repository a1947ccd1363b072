package dev.weft.benchmarks.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Takes JMH's own arguments, runs what they select, and ends with the table of targets. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        var given = new CommandLineOptions(args);
        var options = new OptionsBuilder()
                .parent(given)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(given.getForkCount().orElse(2))
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
                .measurementIterations(given.getMeasurementIterations().orElse(5))
                .measurementTime(given.getMeasurementTime().orElse(TimeValue.seconds(1)))
                // The first touch of a heap page can cost more than everything that is allocated in it.
                .jvmArgsPrepend(
                        "-Xms2g",
                        "-Xmx2g",
                        "-Xmn1g",
                        "-XX:+UseG1GC",
                        "-XX:+AlwaysPreTouch",
                        "--sun-misc-unsafe-memory-access=allow")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();

        var scores = new ArrayList<>(
                new Runner(options).run().stream().map(Score::of).toList());
        scores.addAll(GoPeers.run(
                Path.of("go"), scores.stream().map(Score::row).distinct().toList()));
        scores.sort(Comparator.comparing(Score::row).thenComparingDouble(Score::value));

        System.out.println();
        System.out.println(Tables.scores(scores));
        System.out.print(Tables.goals(scores));
    }
}
