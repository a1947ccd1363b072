package dev.weft.benchmarks.scheduler;

import dev.weft.Channel;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** The same work on 64 workers and on two. On a small machine, the holder of a lock then often loses its core. */
@OperationsPerInvocation(ManyWorkers.OPERATIONS)
public class ManyWorkers extends Row {
    static final int OPERATIONS = 128_000;

    private static final int TASKS = 128;
    private static final String MANY = "-XX:ActiveProcessorCount=64";
    private static final String TWO = "-XX:ActiveProcessorCount=2";

    // The JVM's own threads would otherwise follow that count too.
    private static final String GC_THREADS = "-XX:ParallelGCThreads=2";
    private static final String MARKING_THREADS = "-XX:ConcGCThreads=1";
    private static final String JIT_THREADS = "-XX:CICompilerCount=2";

    @Benchmark
    @Fork(jvmArgsAppend = {MANY, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    @Goal(value = "64 workers against two: children of one scope", times = 0.5, over = "scopeOnTwo")
    public void scopeOnMany() {
        oneScope();
    }

    @Benchmark
    @Fork(jvmArgsAppend = {TWO, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    public void scopeOnTwo() {
        oneScope();
    }

    @Benchmark
    @Fork(jvmArgsAppend = {MANY, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    @Goal(value = "64 workers against two: one channel", times = 0.5, over = "channelOnTwo")
    public void channelOnMany() {
        oneChannel();
    }

    @Benchmark
    @Fork(jvmArgsAppend = {TWO, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    public void channelOnTwo() {
        oneChannel();
    }

    @Benchmark
    @Fork(jvmArgsAppend = {MANY, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    @Goal(value = "64 workers against two: timeouts", times = 0.5, over = "timersOnTwo")
    public void timersOnMany() {
        timeouts();
    }

    @Benchmark
    @Fork(jvmArgsAppend = {TWO, GC_THREADS, MARKING_THREADS, JIT_THREADS})
    public void timersOnTwo() {
        timeouts();
    }

    private static void oneScope() {
        Weft.run(scope -> {
            for (int n = 0; n < OPERATIONS; n++) {
                scope.launch(() -> Blackhole.consumeCPU(50));
            }
        });
    }

    private static void oneChannel() {
        Channel<Object> channel = Channel.buffered(64);
        Weft.run(scope -> {
            for (int task = 0; task < TASKS; task++) {
                scope.launch(() -> {
                    for (int n = 0; n < OPERATIONS / TASKS; n++) {
                        channel.send(scope);
                    }
                });
                scope.launch(() -> {
                    for (int n = 0; n < OPERATIONS / TASKS; n++) {
                        channel.receive();
                    }
                });
            }
        });
    }

    private static void timeouts() {
        Weft.run(scope -> {
            for (int task = 0; task < TASKS; task++) {
                scope.launch(() -> {
                    for (int n = 0; n < OPERATIONS / TASKS; n++) {
                        Weft.timeout(Duration.ofMinutes(1), () -> Weft.yieldNow());
                    }
                });
            }
        });
    }
}
