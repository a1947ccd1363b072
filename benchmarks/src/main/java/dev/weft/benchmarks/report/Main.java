package dev.weft.benchmarks.report;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Takes JMH's own arguments, runs what they select, and ends with the table of targets and its chart. Each of JMH's forks
 * is a round of all the benchmarks, so that a slow spell of the machine cannot fall on all the runs of one contender.
 */
public final class Main {
    private static final int JDK = Runtime.version().feature();

    private Main() {}

    public static void main(String[] args) throws Exception {
        var given = new CommandLineOptions(args);
        Options round = oneRound(given);
        var samples = new ArrayList<Score>();
        for (int left = given.getForkCount().orElse(3); left > 0; left--) {
            new Runner(round).run().stream().map(Score::of).forEach(samples::add);
            samples.addAll(GoPeers.run(
                    Path.of("go"), samples.stream().map(Score::row).distinct().toList()));
        }
        List<Score> scores = Score.medians(samples);
        List<Verdict> verdicts = Verdict.of(scores);

        Path chart = Files.writeString(Path.of("target", "ratios.svg"), Chart.draw(verdicts, JDK));
        System.out.println();
        System.out.println(Tables.scores(scores));
        System.out.println(Tables.verdicts(verdicts));
        System.out.println(Tables.summary(verdicts));
        System.out.println("The chart is in " + chart.toAbsolutePath());
    }

    private static Options oneRound(Options given) {
        // The first touch of a heap page can cost more than everything that is allocated in it.
        var flags = new ArrayList<>(List.of("-Xms2g", "-Xmx2g", "-Xmn1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"));
        if (JDK >= 23) {
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        var options = new OptionsBuilder()
                .parent(given)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(TimeValue.milliseconds(400)))
                .measurementIterations(given.getMeasurementIterations().orElse(3))
                .measurementTime(given.getMeasurementTime().orElse(TimeValue.milliseconds(300)))
                .jvmArgsPrepend(flags.toArray(String[]::new))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(given.shouldFailOnError().orElse(true));
        var silent = OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT);
        for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
            if (JDK < 21 && needsVirtualThreads(Score.method(entry.getUsername()))) {
                options.exclude(Pattern.quote(entry.getUsername()) + "$");
            }
        }
        return options.build();
    }

    private static boolean needsVirtualThreads(Method benchmark) {
        return benchmark.isAnnotationPresent(OnVirtualThreads.class)
                || benchmark.getDeclaringClass().isAnnotationPresent(OnVirtualThreads.class);
    }
}
